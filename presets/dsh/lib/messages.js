// All that the plugin itself says. Each message carries both languages, because the language
// setting is the sidecar's, and most of these are needed when the sidecar is out of reach.

// A person who installed the tarball has no `cleanup-mode` on their PATH.
const REINSTALL = {
  zh: "重新安装（把本系统的安装包再次添加到 DSH，或在终端运行 `cleanup-mode setup dsh`）",
  en:
    "install again (add this system's tarball to DSH, " +
    "or run `cleanup-mode setup dsh` in a terminal)",
};

export const messages = {
  productName: "清理模式 / Cleanup Mode",
  yes: "是，继续 / Yes, go ahead",
  no: "否 / No",
  some: "只选一部分… / Only some of it…",
  whichOnes:
    "勾选要处理的项，其余保持原样 / Tick those that this goes for. The rest stay as they are",

  /** @type {(system: string) => string} */
  noProgram: (system) =>
    lines(
      `已拦截此调用：已安装的清理模式不含适用于本系统（${system}）的程序。没有它，命令行和其他工具都不能使用。`,
      `提示：若有 \`dsh-cleanup-mode-<版本>-${system}.tgz\`，请用 \`dsh plugin --profile web add\` ` +
        "添加它；否则请从源码构建 cleanup-mode，再运行 `cleanup-mode setup dsh`。然后重启 DSH。",
      `This call was blocked: Cleanup Mode was installed with no program for this system ` +
        `(${system}). Without one, the shell and every other tool stay blocked.`,
      `hint: if there is a \`dsh-cleanup-mode-<version>-${system}.tgz\`, add it with ` +
        "`dsh plugin --profile web add`. If not, build cleanup-mode from source and run " +
        "`cleanup-mode setup dsh`. Then restart DSH.",
    ),

  /** @type {(file: string, cause: string) => string} */
  cannotStart: (file, cause) =>
    lines(
      `已拦截此调用：无法通过 \`${file}\` 启动 cleanup-mode（${cause}）。`,
      `提示：请${REINSTALL.zh}，然后重试。`,
      `This call was blocked: cleanup-mode could not be started from \`${file}\` (${cause}).`,
      `hint: ${REINSTALL.en}, then retry.`,
    ),

  /** @type {(program: string, cause: string) => string} */
  died: (program, cause) =>
    lines(
      `此调用已中止：\`${program}\` 意外退出（${cause}）。`,
      "提示：下次调用会重新启动它；若当时正在清理，可用 `clean_history` 查看做到了哪一步。" +
        `若反复出现，请${REINSTALL.zh}。`,
      `This call was stopped: \`${program}\` ended unexpectedly (${cause}).`,
      "hint: the next call restarts it. If a cleanup was under way, `clean_history` shows how " +
        `far it got. If this keeps happening, ${REINSTALL.en}.`,
    ),

  /** @type {(program: string, seconds: number) => string} */
  tooSlow: (program, seconds) =>
    lines(
      `已拦截此调用：\`${program}\` 在 ${seconds} 秒内没有回应。`,
      "提示：下次调用会重新启动它。若反复出现，请在终端以参数 `status` 运行该程序，查看原因。",
      `This call was blocked: \`${program}\` did not answer within ${seconds} seconds.`,
      "hint: the next call restarts it. If this keeps happening, run that program in a " +
        "terminal with the argument `status` to see why.",
    ),

  /** @type {(program: string) => string} */
  notUnderstood: (program) =>
    lines(
      `此调用已中止：无法理解 \`${program}\` 的回应。`,
      `提示：请${REINSTALL.zh}，使插件与程序版本一致，然后重启 DSH。`,
      `This call was stopped: the answer from \`${program}\` was not understood.`,
      `hint: ${REINSTALL.en}, so that the plugin matches the program, and restart DSH.`,
    ),

  guardSkipped: lines(
    "已拦截此调用：另一个插件跳过了清理模式的检查。",
    "提示：请在此 DSH 配置中停用会自动放行工具调用的插件。",
    "This call was blocked: another plugin skipped Cleanup Mode's guard.",
    "hint: in this DSH profile, switch off the plugin that approves tool calls by itself.",
  ),

  /** @type {(tool: string, mode: string) => string} */
  needsFullAccess: (tool, mode) =>
    lines(
      `\`${tool}\` 需要「完全权限」（danger-full-access），而本对话的权限是 ${mode}。文件均未改动。`,
      "提示：请在输入框下方的权限菜单中选择「完全权限」，然后重试。每次清理仍会先征得你的确认。",
      `\`${tool}\` needs Full access (danger-full-access), and this chat has ${mode}. ` +
        "No file was changed.",
      "hint: choose Full access in the permission menu under the message box, and try again. " +
        "You will still be asked before anything moves.",
    ),

  /** @type {(remark: string) => string} */
  typedInstead: (remark) =>
    lines(
      `用户没有选择「是」，而是输入了以下内容，已按「否」处理：${JSON.stringify(remark)}`,
      `The person typed this instead of choosing yes, which counts as no: ${JSON.stringify(remark)}`,
    ),

  stoppedByPerson: lines(
    "用户停止了此调用。若当时正在清理，可用 `clean_history` 查看做到了哪一步。",
    "The person stopped this call. If a cleanup was under way, `clean_history` shows how far it got.",
  ),

  badShellInput: lines("`command` 和 `cwd` 必须是字符串。", "`command` and `cwd` must be strings."),
};

/** @param {string[]} texts */
function lines(...texts) {
  return texts.join("\n");
}
