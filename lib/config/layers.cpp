#include "config/layers.hpp"

#include <algorithm>
#include <utility>
#include <vector>

#include "base/errors.hpp"
#include "config/documents.hpp"
#include "config/settings_table.hpp"

namespace mergebot::config {
namespace {

struct Key {
  std::string section;  // empty for one at the top
  schema::Entry entry;

  [[nodiscard]] std::string name() const { return section.empty() ? entry.key : section + "." + entry.key; }
  [[nodiscard]] const yaml::Node* in(const yaml::Node& root) const {
    const auto* parent = section.empty() ? &root : root.find(section);
    return parent == nullptr ? nullptr : parent->find(entry.key);
  }
};

std::vector<Key> keys_of(schema::Binding bound) {
  std::vector<Key> keys;
  for (auto& top : bound.entries) {
    for (auto& entry : top.binding.entries) keys.push_back({top.key, std::move(entry)});
    if (top.binding.entries.empty()) keys.push_back({"", std::move(top)});
  }
  return keys;
}

Strings lockable_names() {
  Strings lockable{"rules"};
  for (const auto& key : setting_keys()) {
    if (const auto section = key.substr(0, key.find('.')); !includes(lockable, section)) lockable.push_back(section);
    if (!includes(lockable, key)) lockable.push_back(key);
  }
  return lockable;
}

void check_locks(const yaml::Node& locked) {
  static const Strings lockable = lockable_names();
  yaml::for_each_item(locked, [&](const yaml::Node& item) {
    const auto name = yaml::as_text(item);
    if (includes(lockable, name)) return;
    const auto whole = std::ranges::find_if(lockable, [&](const auto& each) { return each.ends_with("." + name); });
    const auto near = whole == lockable.end() ? nearest(name, lockable) : *whole;
    yaml::fail(item, yaml::shown(name) + " cannot be locked; " +
                         (near ? yaml::advice(*near, {*near})
                               : "name `rules`, a section, or a key such as `permissions.force`"));
  });
}

/// At the first of `keys` that this layer gave: the others may come from below.
std::string misfit_at(const yaml::Node& root, const std::string& section, const Strings& keys, std::string_view cause) {
  const auto* parent = root.find(section);
  for (const auto& key : keys) {
    if (const auto* node = parent == nullptr ? nullptr : parent->find(key)) return yaml::located(*node, cause);
  }
  return yaml::located(root, cause);
}

Strings misfits_of(const Settings& settings, const yaml::Node& root) {
  Strings misfits;
  if (settings.trunk.stable_branch && settings.trunk.required.empty()) {
    misfits.push_back(misfit_at(root, "trunk", {"stable_branch", "required"},
                                "list the checks that make a commit stable in `trunk.required`"));
  }
  const auto& queue = settings.queue;
  if (!queue.enabled || !queue.checks.empty()) return misfits;
  const std::string cause = "list the checks that a candidate must pass in `queue.checks`";
  if (queue.lanes.empty()) misfits.push_back(misfit_at(root, "queue", {"enabled", "checks", "lanes"}, cause));
  const auto bare = std::ranges::find_if(queue.lanes, [](const auto& lane) { return lane.second.checks.empty(); });
  if (bare != queue.lanes.end()) {
    misfits.push_back(misfit_at(root, "queue", {"lanes", "enabled", "checks"},
                                cause + ", or in the `checks` of the lane " + yaml::shown(bare->first)));
  }
  return misfits;
}

}  // namespace

Layered lay_over(const Settings& below, std::string_view bytes, Level level) {
  const auto parsed = yaml::parse_policy(bytes);
  const auto& root = *parsed;
  Layered layered{below};
  auto bound = bind_settings(layered.settings);
  bound.read(root);
  if (const auto* locked = root.find("locked"); locked != nullptr && level == Level::owner) check_locks(*locked);

  auto lower_layer = below;
  const bool meets_locks = level != Level::owner && (!below.locked.empty() || root.find("locked") != nullptr);
  const auto before = meets_locks ? keys_of(bind_settings(lower_layer)) : std::vector<Key>();
  const auto after = keys_of(std::move(bound));
  for (std::size_t at = 0; at < after.size(); ++at) {
    const auto* given = after[at].in(root);
    if (given == nullptr) continue;
    const auto name = after[at].name();
    if (!meets_locks || (name != "locked" && !is_locked(below, name))) {
      layered.keys.push_back(name);
    } else if (const auto kept = before[at].entry.binding.write(); kept != after[at].entry.binding.write()) {
      layered.overruled.push_back(yaml::located(
          *given, name == "locked" ? "only an owner's settings can lock keys; leave it out"
                                   : "the owner has locked it at " + yaml::shown(kept.dump()) + "; leave it out"));
      after[at].entry.binding.read(yaml::parse(kept.dump()));
    }
  }
  layered.misfits = misfits_of(layered.settings, root);
  return layered;
}

void require_sound(const Layered& layered) {
  auto faults = layered.overruled;
  faults.insert(faults.end(), layered.misfits.begin(), layered.misfits.end());
  if (!faults.empty()) throw InputError(join(faults, "\n"));
}

Strings setting_keys() {
  Settings settings;
  return mapped(keys_of(bind_settings(settings)), &Key::name);
}

bool is_locked(const Settings& owners, std::string_view key) {
  return includes(owners.locked, key) || includes(owners.locked, key.substr(0, key.find('.')));
}

Settings parse_settings(std::string_view bytes) {
  auto layered = lay_over({}, bytes, Level::owner);
  require_sound(layered);
  return std::move(layered.settings);
}

nlohmann::ordered_json settings_to_json(const Settings& settings) {
  auto bound = settings;
  return bind_settings(bound).write();
}

nlohmann::ordered_json settings_schema() {
  return schema::published("mergebot settings", schema::shape_of<Settings>(bind_settings));
}

}  // namespace mergebot::config
