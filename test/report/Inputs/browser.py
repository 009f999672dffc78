"""Drives headless Chromium as a user would, through the DevTools protocol on a pipe."""

import base64
import fcntl
import json
import os
import select
import subprocess
import tempfile
from pathlib import Path

KEY_CODES = {"Tab": 9, "Enter": 13, "Escape": 27, "End": 35, "Home": 36, "ArrowUp": 38,
             "ArrowDown": 40}
# A page is busy from when its address changes until it has drawn what belongs there.
SETTLE = """new Promise(done => {
  const poll = () => document.querySelector("main")?.ariaBusy === "false" &&
    JSON.stringify(shown) === JSON.stringify(readState()) ? done() : setTimeout(poll, 5);
  setTimeout(poll);
})"""


class Browser:
    def __enter__(self):
        self.profile = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
        (their_input, self.commands), (self.replies, their_output) = os.pipe(), os.pipe()

        def take_pipes():
            ends = [fcntl.fcntl(end, fcntl.F_DUPFD, 5) for end in (their_input, their_output)]
            for number, end in enumerate(ends, 3):
                os.dup2(end, number)

        flags = ["--headless", "--disable-gpu", "--disable-quic", "--no-first-run",
                 "--disable-sync", "--disable-background-networking", "--disable-component-update",
                 "--remote-debugging-pipe", f"--user-data-dir={self.profile.name}",
                 *["--no-sandbox"] * (os.geteuid() == 0)]
        self.process = subprocess.Popen(["chromium", *flags], preexec_fn=take_pipes,
                                        close_fds=False, stderr=subprocess.DEVNULL)
        os.close(their_input)
        os.close(their_output)
        self.unread, self.events, self.session, self.last_id = b"", [], {}, 0
        target = self.send("Target.createTarget", url="about:blank")
        self.session = self.send("Target.attachToTarget", flatten=True, **target)
        for domain in "Page", "Runtime", "Network":
            self.send(f"{domain}.enable")
        self.send("Emulation.setFocusEmulationEnabled", enabled=True)
        self.resize(1360, 860)
        return self

    def __exit__(self, *failure):
        os.close(self.commands)  # Chromium ends when its pipe does.
        self.process.wait()
        self.profile.cleanup()

    def receive(self):
        while b"\0" not in self.unread:
            assert select.select([self.replies], [], [], 120)[0], "the page hangs"
            more = os.read(self.replies, 1 << 20)
            assert more, "Chromium has ended"
            self.unread += more
        text, _, self.unread = self.unread.partition(b"\0")
        message = json.loads(text)
        assert message.get("method") != "Runtime.exceptionThrown", message
        self.events.append(message.get("method"))
        return message

    def send(self, method, **parameters):
        self.last_id += 1
        message = {"id": self.last_id, "method": method, "params": parameters, **self.session}
        os.write(self.commands, json.dumps(message).encode() + b"\0")
        while (reply := self.receive()).get("id") != self.last_id:
            pass
        assert "result" in reply, reply
        return reply["result"]

    def value(self, script):
        reply = self.send("Runtime.evaluate", expression=script, awaitPromise=True,
                          returnByValue=True)
        assert "exceptionDetails" not in reply, reply
        return reply["result"].get("value")

    def each(self, selector, what="node.innerText"):
        return self.value(
            f"[...document.querySelectorAll({json.dumps(selector)})].map(node => {what})")

    def text(self, selector):
        return self.each(selector)[0]

    def focused(self):
        return self.value("document.activeElement.id || document.activeElement.innerText")

    def load(self, method, **parameters):
        self.events.clear()
        self.send(method, **parameters)
        while "Page.loadEventFired" not in self.events:
            self.receive()
        self.value(SETTLE)

    def open(self, page):
        self.load("Page.navigate", url=Path(page).resolve().as_uri())

    def reload(self):
        self.load("Page.reload")

    def back(self):
        self.value("new Promise(done => { addEventListener('hashchange', done); history.back(); })"
                   ".then(() => {})")
        self.value(SETTLE)

    def resize(self, width, height):
        self.send("Emulation.setDeviceMetricsOverride", width=width, height=height,
                  deviceScaleFactor=1, mobile=False)

    def press(self, *keys, control=False):
        for key in keys:
            text = "\r" if key == "Enter" else key if len(key) == 1 and not control else ""
            for kind in "keyDown", "keyUp":
                self.send("Input.dispatchKeyEvent", type=kind, key=key, modifiers=2 * control,
                          windowsVirtualKeyCode=KEY_CODES.get(key, 0),
                          text=text if kind == "keyDown" else "")
            self.value(SETTLE)

    def click(self, selector, text=""):
        x, y = self.value(f"""(() => {{
          const node = [...document.querySelectorAll({json.dumps(selector)})]
            .find(each => each.textContent.includes({json.dumps(text)}));
          node.scrollIntoView({{block: "nearest"}});
          const box = node.getClientRects()[0];
          return [box.x + box.width / 2, box.y + box.height / 2];
        }})()""")
        for kind in "mousePressed", "mouseReleased":
            self.send("Input.dispatchMouseEvent", type=kind, x=x, y=y, button="left", clickCount=1)
        self.value(SETTLE)

    def screenshot(self, path):
        Path(path).write_bytes(base64.b64decode(self.send("Page.captureScreenshot")["data"]))
