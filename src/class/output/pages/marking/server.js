// The requests that the page can make.

/** @import { Alike, ClassView, Made, MarkedStudent, Revision, StudentView } from "./types.js" */

const token = new URLSearchParams(location.search).get("token") ?? "";
const REFUSED = 422;

/** The server did not answer, so it is not known whether a change was made. */
export class Outage extends Error {}

/**
 * The choice is kept with the tab and not in its address, so that Back cannot undo it.
 * @param {boolean} areHidden
 */
export const chooseNames = (areHidden) => sessionStorage.setItem("names", areHidden ? "hidden" : "shown");

/**
 * @param {string} path
 * @param {Record<string, string>} query
 * @param {object} [body]
 */
async function ask(path, query = {}, body) {
  const parameters = new URLSearchParams({ token, names: sessionStorage.getItem("names") ?? "", ...query });
  let response, text;
  try {
    response = await fetch(`/${path}?${parameters}`, body && { method: "POST", body: JSON.stringify(body) });
    text = await response.text();
  } catch {
    throw new Outage("The server does not answer. Run the same `fairmark mark` again, and this page will go on.");
  }
  if (response.status === REFUSED) throw new Error(text);
  if (!response.ok) throw new Outage(text);
  return JSON.parse(text);
}

/** @type {() => Promise<ClassView>} */
export const getClass = () => ask("class");

/** @type {(alias: string) => Promise<StudentView>} */
export const getStudent = (alias) => ask("student", { alias });

/** @type {() => Promise<MarkedStudent[]>} */
export const getMarks = () => ask("marks");

/** @type {(alias: string, exercisePlace: number) => Promise<Alike[]>} */
export const getAlike = (alias, exercisePlace) => ask("alike", { alias, exercise: `${exercisePlace}` });

/** @type {(revisions: Revision[]) => Promise<Made[]>} */
export const postChanges = (revisions) => ask("changes", {}, revisions);

/** @type {(undos: { version: string | null, replaces: string[] }[]) => Promise<Made[]>} */
export const postUndo = (undos) => ask("undo", {}, undos);

/** @param {unknown} error */
export const messageOf = (error) => (error instanceof Error ? error.message : String(error));
