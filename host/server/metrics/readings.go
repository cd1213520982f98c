package metrics

import (
	"github.com/prometheus/client_golang/prometheus"

	"github.com/crafthost/crafthost/host/api/limit"
	"github.com/crafthost/crafthost/host/sandbox"
)

// readings are the figures that other parts keep anyway, so that only a scrape pays for them.
type readings struct {
	box    *sandbox.Sandbox
	limits *limit.Limits
}

// Describe names nothing, because the applications are not known yet.
func (readings) Describe(chan<- *prometheus.Desc) {}

func (r readings) Collect(out chan<- prometheus.Metric) {
	reporter := func(kind prometheus.ValueType) func(name, help string, value float64, labels prometheus.Labels) {
		return func(name, help string, value float64, labels prometheus.Labels) {
			out <- prometheus.MustNewConstMetric(prometheus.NewDesc("crafthost_"+name, help, nil, labels), kind, value)
		}
	}
	gauge, counter := reporter(prometheus.GaugeValue), reporter(prometheus.CounterValue)
	for id, activity := range r.box.Activities() {
		application := prometheus.Labels{"application": id}
		gauge("guest_memory_bytes", "Memory of an application's instances.", float64(activity.Memory), application)
		gauge("guest_instances", "An application's instances, warm ones included.", float64(activity.Instances),
			application)
		counter("guest_calls_total", "Calls into an application.", float64(activity.Calls), application)
		counter("guest_seconds_total", "Time spent inside an application.", activity.Time.Seconds(), application)
		for kind, count := range activity.Faults {
			counter("guest_faults_total", "Calls that crashed or passed a limit.", float64(count),
				prometheus.Labels{"application": id, "kind": string(kind)})
		}
	}
	usage := r.box.Usage()
	gauge("guest_memory_budget_bytes", "The most memory that all instances may use.", float64(usage.Total), nil)
	counter("guest_evictions_total", "Idle instances that were closed to make room.", float64(usage.Evictions), nil)
	for name, pool := range r.limits.Pools() {
		used, refused := pool.Usage()
		resource := prometheus.Labels{"resource": name}
		gauge("in_use", "Open connections and streams, requests in hand, and bytes of large bodies in flight.",
			float64(used), resource)
		gauge("limit", "The limit on crafthost_in_use.", float64(pool.Total), resource)
		counter("limit_refusals_total", "Requests that a limit turned away.", float64(refused), resource)
	}
}
