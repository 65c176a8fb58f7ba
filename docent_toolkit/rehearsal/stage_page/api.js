// The stage's JSON API, and the one place that shows its errors.

const problem = document.querySelector("#problem");
let clearing;

export async function api(method, path, body) {
  const response = await fetch(path, { method, body: body && JSON.stringify(body) }).catch(() => {
    throw new Error("The demo is not running.");
  });
  if (response.ok) return response.json();
  const isJson = response.headers.get("content-type")?.includes("json");
  throw new Error(isJson ? (await response.json()).error : await response.text());
}

/** Run `refresh` again and again, never two at once. */
export function poll(milliseconds, refresh) {
  refresh().finally(() => setTimeout(() => poll(milliseconds, refresh), milliseconds));
}

addEventListener("unhandledrejection", (event) => {
  event.preventDefault();
  problem.textContent = event.reason.message;
  problem.hidden = false;
  clearTimeout(clearing);
  clearing = setTimeout(() => {
    problem.hidden = true;
  }, 5000);
});
