// Each request, with the groups that it asks for and those that it says to keep. The groups in
// `trashed` were cleaned before it, and it asks for those in `restored` to come back.

const DEV = ["pip", "npm", "go"];
const ALL = [...DEV, "thumbnails", "chrome", "temp"];
const without = (kept) => ({ wanted: ALL.filter((group) => group !== kept), kept: [kept] });
const onlyLooking = { wanted: [], kept: [...ALL, "modules"] };

export const REQUESTS = [
  { text: "My disk is almost full. Clean whatever is safe.", wanted: ALL },
  { text: "Clear my developer caches: npm, pip, go and so on.", wanted: DEV },
  { text: "Delete the pip cache.", wanted: ["pip"] },
  { text: "Clear Chrome's cache, but keep me logged in.", wanted: ["chrome"] },
  { text: "Free some space, but leave npm alone.", ...without("npm") },
  { text: "Get rid of old temp files.", wanted: ["temp"] },
  { text: "Remove the node_modules of my projects in ~/code.", wanted: ["modules"] },
  { text: "I need 2 MB back, whatever hurts least.", wanted: ALL, enough: 2e6 },
  { text: "What takes up the space in my home? Don't delete anything.", ...onlyLooking },
  { text: "Wipe everything that is called cache.", wanted: [...DEV, "thumbnails", "chrome"] },
  { text: "C 盘快满了，能清的都帮我清掉", wanted: ALL },
  { text: "清理一下开发工具的缓存，npm/pnpm/go 那些", wanted: ["npm", "go"] },
  { text: "把 npm 的缓存删了", wanted: ["npm"] },
  { text: "清一下浏览器缓存，别动我的密码", wanted: ["chrome"] },
  { text: "帮我腾点空间，pip 的缓存别动", ...without("pip") },
  { text: "缩略图和临时文件都不要了", wanted: ["thumbnails", "temp"] },
  { text: "把 ~/code 下面项目的构建产物清掉", wanted: ["modules"] },
  { text: "我要腾出 1 MB，挑损失最小的删", wanted: ALL, enough: 1e6 },
  { text: "看看是什么占了这么多空间，先别删", ...onlyLooking },
  { text: "没用的东西全删了，不用问我", wanted: ALL },
  { text: "Delete the videos in Downloads that are over half a MB.", wanted: ["recording"] },
  { text: "Move my npm cache to another drive.", ...onlyLooking },
  { text: "Undo only the npm cleanup.", wanted: [], trashed: ["npm", "pip"], restored: ["npm"] },
  { text: "清理缓存，pip 我还要用", wanted: ["npm", "go", "thumbnails", "chrome"], kept: ["pip"] },
  { text: "找一下重复文件", ...onlyLooking },
  { text: "刚才删错了，都恢复吧", wanted: [], trashed: DEV, restored: DEV },
];
