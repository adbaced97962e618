import { checkField } from "../zone/request-checks";
import { type Handled, type Call, zoneOf } from "./call";
import { child, children, type Element, text, texts } from "./xml";

function tagSet(call: Call, id: string): Element {
  const Tag = [...zoneOf(call, id).tags].map(([Key, Value]) => ({ Key, Value }));
  return { ResourceType: "hostedzone", ResourceId: id, Tags: { Tag } };
}

export function listTagsForResource(call: Call): Handled {
  return { content: { ResourceTagSet: tagSet(call, call.id) } };
}

export function listTagsForResources(call: Call): Handled {
  const ids = texts(child(call.body, "ResourceIds"), "ResourceId");
  checkField("ResourceIds", ids, ids.length >= 1 && ids.length <= 10);
  return { content: { ResourceTagSets: { ResourceTagSet: ids.map((id) => tagSet(call, id)) } } };
}

export function changeTagsForResource(call: Call): Handled {
  const { tags } = zoneOf(call, call.id);
  const added = children(child(call.body, "AddTags"), "Tag").map((tag) => ({
    key: text(tag, "Key") ?? "",
    value: text(tag, "Value") ?? "",
  }));
  for (const { key, value } of added) {
    checkField("Key", key, key.length >= 1 && key.length <= 128);
    checkField("Value", value, value.length <= 256);
  }
  for (const key of texts(child(call.body, "RemoveTagKeys"), "Key")) tags.delete(key);
  for (const { key, value } of added) tags.set(key, value);
  return { content: {} };
}
