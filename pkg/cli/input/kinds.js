// Which files are worth handing to the module. It alone decides what they are.
import { basename, extname } from "node:path";

export const SETTINGS_FILE = ".netvet.yaml";
export const VARIABLE_FOLDERS = ["group_vars", "host_vars"];

const TEMPLATE_SUFFIX = /\.(j2|jinja2?|tmpl|gotmpl|tpl|tftpl|template)$/i;
const CONFIGURATION = /\.(ya?ml|json|ini)$|^(hosts|inventory)$/i;
/** Ansible passes over these too: hidden files, and what editors and merges leave behind. */
const LEFTOVER = /^\.|~$|\.(bak|orig|rej|swp|md)$/;

/**
 * @param {string} name
 * @param {boolean} amongVariables Under group_vars or host_vars, where files need no extension.
 */
export function isCandidate(name, amongVariables) {
  if (name === SETTINGS_FILE) return false;
  if (amongVariables) return !LEFTOVER.test(name);
  return CONFIGURATION.test(name.replace(TEMPLATE_SUFFIX, ""));
}

/** @param {import("./read.js").InputFile} file */
export function looksLikeInventory({ path, utf8 }) {
  const name = basename(path);
  if (["", ".ini"].includes(extname(name)) || /hosts|inventory/i.test(name)) return true;
  return /^(all:|\[all\]|\[?kube[_-](node|control.plane))/m.test(utf8.toString("utf8", 0, 65536));
}
