export { groupBy } from "../base/group";
