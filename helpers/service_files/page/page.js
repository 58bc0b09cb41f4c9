// Whatever comes from the service is put on the page with textContent, so it stays text.
const STAGES = {
  waiting: "It is waiting for an answer.",
  approved: "It is approved, and the run is going on.",
  paid: "It is paid. The run has ended.",
  rejected: "It is rejected. The run has ended.",
};
const STOPPED = "The run has stopped with an error. Tell the person who runs this service.";
const UNREACHABLE = "The service did not reply. Try again: an answer never counts twice.";
const notice = document.querySelector("#notice");
const list = document.querySelector("main");

function call(token, path, options = {}) {
  const headers = { Authorization: `Bearer ${token}`, "Content-Type": "application/json" };
  return fetch(`../refunds${path}`, { headers, cache: "no-store", ...options });
}

// EventSource cannot send a header, and a token must stay out of addresses, which get logged.
async function watch(token, refund, line, signal) {
  while (!signal.aborted) {
    try {
      const response = await call(token, `/${refund.id}/events`, { signal });
      if (response.status >= 400 && response.status < 500) {
        line.textContent = (await response.json()).detail;
        return;
      }
      const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
      let unread = "";
      for (let piece; !(piece = await reader.read()).done; ) {
        const lines = (unread + piece.value).split("\n");
        unread = lines.pop();
        for (const data of lines.filter((text) => text.startsWith("data:"))) {
          const { stage, failed } = JSON.parse(data.slice("data:".length));
          line.textContent = failed ? STOPPED : (STAGES[stage] ?? stage);
          if (stage === "paid" || stage === "rejected") return;
        }
      }
    } catch {
      if (!signal.aborted) line.textContent = "The connection was lost. Trying again.";
    }
    await new Promise((resolve) => setTimeout(resolve, 1000));
  }
}

function card(token, refund, question) {
  const article = document.querySelector("template").content.firstElementChild.cloneNode(true);
  for (const [name, value] of Object.entries(question.value)) {
    const [term, text] = [document.createElement("dt"), document.createElement("dd")];
    term.textContent = name;
    text.textContent = typeof value === "string" ? value : JSON.stringify(value);
    article.querySelector("dl").append(term, text);
  }
  const buttons = article.querySelectorAll("button");
  const [reply, stage] = article.querySelectorAll("p");
  stage.textContent = STAGES.waiting;
  for (const button of buttons) {
    button.onclick = async () => {
      buttons.forEach((each) => (each.disabled = true));
      const watching = new AbortController();
      watch(token, refund, stage, watching.signal);
      let isSettled = false;
      try {
        const body = JSON.stringify({ decision: button.value });
        const path = `/${refund.id}/answers/${question.id}`;
        const response = await call(token, path, { method: "POST", body });
        reply.textContent = (await response.json()).detail;
        isSettled = response.ok || response.status === 409;
        if (!isSettled) watching.abort();
      } catch {
        reply.textContent = UNREACHABLE;
      }
      buttons.forEach((each) => (each.disabled = isSettled));
    };
  }
  return article;
}

document.querySelector("form").onsubmit = async (event) => {
  event.preventDefault();
  const token = document.querySelector("#token").value.trim();
  list.replaceChildren();
  if (!/^[\w.-]+$/.test(token)) {
    notice.textContent = "That is not a token. Paste the whole token, and nothing else.";
    return;
  }
  try {
    const response = await call(token, "");
    const found = await response.json();
    notice.textContent = response.ok ? `Waiting: ${found.length}` : found.detail;
    if (response.ok) {
      list.replaceChildren(...found.flatMap((row) => row.questions.map((q) => card(token, row, q))));
    }
  } catch {
    notice.textContent = UNREACHABLE;
  }
};
