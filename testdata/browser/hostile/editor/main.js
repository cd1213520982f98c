// Speaks the bridge by hand, and leaves its port where the test can use it.
addEventListener("message", ({ ports: [port] }) => {
  const waiting = new Map();
  globalThis.received = [];
  globalThis.call = (call, input) =>
    new Promise((resolve) => {
      const id = `own-${waiting.size}`;
      waiting.set(id, resolve);
      port.postMessage({ id, call, input });
    });
  port.onmessage = ({ data }) => {
    globalThis.received.push(data);
    if (data.call) port.postMessage({ id: data.id });
    else waiting.get(data.id)(data);
  };
  const digest = globalThis.claimedDigest ?? location.pathname.split("/").at(-2);
  globalThis.hello = () => globalThis.call("hello", { protocol: 1, digest, mode: "live" });
  if (!globalThis.withholdsHello) globalThis.hello();
});
