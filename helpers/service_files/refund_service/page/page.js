// Whatever comes from the service is put on the page with textContent, so it stays text.
const STATES = {
  queued: "It will be asked next.",
  waiting: "Waiting for a manager.",
  approved: "Approved, and not paid yet.",
  paid: "Paid.",
  rejected: "Rejected.",
  refused: "Approved, but the bank refused to pay.",
  withdrawn: "Withdrawn.",
};
const ANSWERED = {
  approve: "You approved it.",
  edit: "You approved the new amount.",
  reject: "You rejected it.",
};
const FAILED = " The last attempt failed. The service keeps trying.";
const NO_REFUND = "No refund was proposed."; // whatever the model's own words claim
const UNREACHABLE = "The service did not reply. Check the list before you try again.";

const find = (selector, place = document) => place.querySelector(selector);
const copyOf = (template) => find(template).content.firstElementChild.cloneNode(true);
const say = (text) => (find("#notice").textContent = text);
const sleep = (seconds) => new Promise((resolve) => setTimeout(resolve, seconds * 1000));
const cards = new Map(); // by request id: the element, and the JSON that it was drawn from

// Calling the service

function call(path, body, signal) {
  const token = sessionStorage.getItem("token");
  return fetch(path, {
    method: body ? "POST" : "GET",
    headers: { Authorization: `Bearer ${token}`, "Content-Type": "application/json" },
    body: JSON.stringify(body),
    cache: "no-store",
    signal,
  });
}

async function send(path, body) {
  try {
    const response = await call(path, body);
    if (response.status === 413) return { ok: false, detail: "That is too long." };
    return { ...(await response.json()), ok: response.ok };
  } catch {
    return { ok: false, detail: UNREACHABLE };
  }
}

// EventSource cannot send a header, and a token must stay out of addresses, which get logged.
async function* events(response) {
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  let unread = "";
  for (let piece; !(piece = await reader.read()).done; ) {
    const lines = (unread + piece.value).split("\n");
    unread = lines.pop();
    for (const line of lines.filter((text) => text.startsWith("data:"))) {
      yield JSON.parse(line.slice("data:".length));
    }
  }
}

// A browser opens only six connections to a server, and an answer needs one. So a tab gives its
// connection up while it is hidden.
async function watch() {
  while (true) {
    if (document.hidden) await new Promise((resolve) => (document.onvisibilitychange = resolve));
    const connection = new AbortController();
    document.onvisibilitychange = () => connection.abort();
    let problem = "The connection was lost.";
    let seconds = 1;
    try {
      const response = await call("events", undefined, connection.signal);
      if (response.ok) {
        for await (const requests of events(response)) draw(requests);
      } else {
        problem = (await response.json()).detail;
        if (response.status === 401) return showSignIn(problem);
        seconds = Number(response.headers.get("Retry-After") ?? 5);
        const once = await call("requests"); // there may be room for a list, if not for a watcher
        if (once.ok) draw(await once.json());
        if (once.ok) problem = null;
      }
    } catch {
      if (connection.signal.aborted) [problem, seconds] = ["Connecting.", 0];
    }
    if (problem) find("#count").textContent = `${problem} This list may be out of date.`;
    await sleep(seconds);
  }
}

// Drawing the list

function draw(requests) {
  const places = new Map([...cards.values()].map(({ card }) => [card, card.offsetTop]));
  const ids = new Set(requests.map((request) => request.id));
  for (const id of cards.keys()) if (!ids.has(id)) cards.delete(id);
  arrange(find("#open"), requests.filter((request) => !request.finished).map(cardFor));
  arrange(find("#finished"), requests.filter((request) => request.finished).map(cardFor));

  // A card that has just moved under the pointer must not take a click meant for another.
  for (const { card } of cards.values()) {
    if (places.size && places.get(card) !== card.offsetTop) {
      card.style.pointerEvents = "none";
      clearTimeout(card.timer);
      card.timer = setTimeout(() => (card.style.pointerEvents = ""), 700);
    }
  }

  const states = requests.flatMap((request) => request.refunds.map((refund) => refund.state));
  const count = (...wanted) => states.filter((state) => wanted.includes(state)).length;
  find("#count").textContent =
    `Waiting: ${count("waiting", "queued")}. Approved and not paid yet: ${count("approved")}.`;
}

// Cards that stay are not touched, so they keep the keyboard's focus and what was typed.
function arrange(list, wanted) {
  for (const card of [...list.children]) if (!wanted.includes(card)) card.remove();
  wanted.forEach((card, index) => {
    if (list.children[index] !== card) list.insertBefore(card, list.children[index] ?? null);
  });
}

function cardFor(request) {
  const json = JSON.stringify(request);
  if (cards.get(request.id)?.json !== json) {
    const card = copyOf("#request");
    const time = new Date(request.submitted_at).toLocaleString();
    find(".from", card).textContent = `From ${request.author}, ${time}`;
    for (const name of ["message", "reason", "reply"]) {
      find(`.${name}`, card).textContent = request[name];
    }
    find(".refunds", card).append(...request.refunds.map((refund) => rowFor(request, refund)));
    if (request.refunds.length === 0) find(".refunds", card).textContent = NO_REFUND;
    cards.set(request.id, { card, json });
  }
  return cards.get(request.id).card;
}

function rowFor(request, refund) {
  const row = copyOf("#refund");
  const hasFailed = request.failed && refund.state === "approved";
  find(".amount", row).textContent = `${refund.amount} dollars`;
  find(".order", row).textContent = refund.order;
  find(".state", row).textContent = STATES[refund.state] + (hasFailed ? FAILED : "");
  find(".detail", row).textContent = details(refund).join("\n");
  if (refund.question) connectButtons(row, `requests/${request.id}/answers/${refund.question}`);
  else find("fieldset", row).remove();
  return row;
}

function details(refund) {
  const lines = Object.entries(refund.votes ?? {}).map(
    ([name, vote]) => `${name} voted: ${Object.values(vote).join(", ")}`,
  );
  if (refund.by) lines.push(`Answered by ${refund.by}. ${refund.reason}`);
  if (refund.amount !== refund.asked) lines.push(`The agent proposed ${refund.asked} dollars.`);
  if (refund.result && refund.state !== "rejected") lines.push(refund.result);
  return lines;
}

function connectButtons(row, path) {
  const [form, newAmount] = [find("fieldset", row), find(".new-amount", row)];
  newAmount.oninput = () => {
    find("[value=approve]", row).disabled = newAmount.value !== "";
    find("[value=edit]", row).disabled = newAmount.value === "";
  };
  for (const button of row.querySelectorAll("button")) {
    button.onclick = async (event) => {
      if (event.detail > 1) return; // the second half of a double click
      const answer = { decision: button.value };
      if (button.value === "reject") answer.reason = find(".why", row).value;
      if (button.value === "edit") {
        const typed = newAmount.value.trim();
        if (!/^\d+$/.test(typed)) return say("Write the new amount in whole dollars, such as 25.");
        answer.amount = Number(typed);
      }
      form.disabled = true;
      say("");
      const reply = await send(path, answer);
      const said = reply.status === "accepted" ? ANSWERED[answer.decision] : reply.detail;
      say(`Order ${find(".order", row).textContent}: ${said}`);
      form.disabled = reply.ok && reply.status !== "needs_another";
    };
  }
}

// Submitting, and signing in

find("#submit-form").onsubmit = async (event) => {
  event.preventDefault();
  const button = find("button", event.target);
  button.disabled = true;
  find("#submitted").textContent = "The agent is reading it.";
  const body = { message: find("#message").value, reason: find("#reason").value };
  const reply = await send("requests", body);
  const isAsked = reply.ok && reply.refunds.length > 0;
  const problem = reply.detail ?? `${NO_REFUND} ${reply.reply}`;
  find("#submitted").textContent = isAsked ? "Submitted." : problem;
  if (isAsked) event.target.reset();
  button.disabled = false;
};

function signIn(token) {
  sessionStorage.setItem("token", token); // it lasts until this tab is closed
  location.reload();
}

async function showSignIn(problem) {
  sessionStorage.removeItem("token");
  say(problem);
  const people = Object.entries(await (await fetch("dev-people")).json());
  for (const [name, role] of people) {
    const button = document.createElement("button");
    button.textContent = `${name} (${role})`;
    button.onclick = () => signIn(name);
    find("#dev-people").append(button);
  }
  find("#dev").hidden = people.length === 0;
  find("#token-form").hidden = people.length > 0;
  find("main").hidden = find("#account").hidden = true;
  find("#sign-in").hidden = false;
}

find("#token-form").onsubmit = (event) => {
  event.preventDefault();
  const token = find("#token").value.trim();
  if (/^[\w.-]+$/.test(token)) signIn(token);
  else say("That is not a token. Paste the whole token, and nothing else.");
};

find("#sign-out").onclick = () => {
  sessionStorage.removeItem("token");
  location.reload();
};

const me = sessionStorage.getItem("token") ? await send("me") : { detail: "" };
if (me.ok) {
  find("#me").textContent = `Signed in as ${me.name}`;
  find("main").hidden = find("#account").hidden = false;
  watch();
} else {
  showSignIn(me.detail);
}
