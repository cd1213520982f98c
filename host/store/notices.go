package store

import "sync"

// A notice is a hint that something changed. A listener reads the facts from the database.
type notice struct {
	topic, subject string
	// local keeps it from the other hosts.
	local bool
}

// Announce tells the topic's listeners, on every host, about subject once the work is durable.
func (tx *Tx) Announce(topic, subject string) {
	tx.notices = append(tx.notices, notice{topic: topic, subject: subject})
}

// AnnounceHere is Announce for this host's listeners alone.
func (tx *Tx) AnnounceHere(topic, subject string) {
	tx.notices = append(tx.notices, notice{topic: topic, subject: subject, local: true})
}

// Listener collects a topic's notices until it is closed.
type Listener struct {
	// Ready has a value when there are notices to Take.
	Ready    chan struct{}
	hub      *hub
	topic    string
	subjects map[string]bool
	// most bounds what a slow listener holds. Past it, the empty subject stands for all.
	most int
}

const usualSubjects = 64

type hub struct {
	mutex     sync.Mutex
	listeners map[string]map[*Listener]bool
}

// Listen starts to collect a topic's notices.
func (s *Store) Listen(topic string) *Listener { return s.ListenToMany(topic, usualSubjects) }

// ListenToMany is Listen for a listener that holds this many subjects between two calls of Take.
func (s *Store) ListenToMany(topic string, most int) *Listener {
	h := &s.notices
	l := &Listener{Ready: make(chan struct{}, 1), hub: h, topic: topic, subjects: map[string]bool{}, most: most}
	h.mutex.Lock()
	defer h.mutex.Unlock()
	if h.listeners == nil {
		h.listeners = map[string]map[*Listener]bool{}
	}
	if h.listeners[topic] == nil {
		h.listeners[topic] = map[*Listener]bool{}
	}
	h.listeners[topic][l] = true
	return l
}

// Take returns the subjects announced since the last call.
func (l *Listener) Take() []string {
	l.hub.mutex.Lock()
	defer l.hub.mutex.Unlock()
	var subjects []string
	for subject := range l.subjects {
		subjects = append(subjects, subject)
	}
	clear(l.subjects)
	return subjects
}

// Close stops collecting.
func (l *Listener) Close() {
	l.hub.mutex.Lock()
	defer l.hub.mutex.Unlock()
	delete(l.hub.listeners[l.topic], l)
	if len(l.hub.listeners[l.topic]) == 0 {
		delete(l.hub.listeners, l.topic)
	}
}

func (h *hub) deliver(notices []notice) {
	h.mutex.Lock()
	defer h.mutex.Unlock()
	for _, n := range notices {
		for l := range h.listeners[n.topic] {
			l.wake(n.subject)
		}
	}
}

func (h *hub) wakeAll() {
	h.mutex.Lock()
	defer h.mutex.Unlock()
	for _, listeners := range h.listeners {
		for l := range listeners {
			l.wake("")
		}
	}
}

func (l *Listener) wake(subject string) {
	if len(l.subjects) >= l.most {
		subject = ""
	}
	l.subjects[subject] = true
	select {
	case l.Ready <- struct{}{}:
	default:
	}
}
