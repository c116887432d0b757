#include "simulation/admin.hpp"

#include <optional>
#include <utility>

#include "engine/app/documents.hpp"
#include "simulation/queue_lanes.hpp"

namespace mergebot::simulation {

using store::DocumentKind;

std::string Admin::choose_settings() {
  const auto* method = random_.one_of({"push", "push", "push", "squash", "merge", "rebase"});
  const auto keep = random_.one_of<std::pair<KeepApprovals, const char*>>({{KeepApprovals::same_change, "same_change"},
                                                                           {KeepApprovals::same_change, "same_change"},
                                                                           {KeepApprovals::writers, "writers"},
                                                                           {KeepApprovals::all, "all"}});
  books_.keep_approvals = keep.first;
  books_.queue = random_.percent(35);
  if (books_.queue && random_.percent(30)) method = "squash";
  books_.queue_uses_merge_api = std::string_view(method) == "squash";
  const int batch_size = random_.between(1, 3);
  const int parallel = random_.between(1, 3);
  const auto& house = books_.house;
  return fmt::format(
      "{{{}merge: {{{}method: {}, keep_approvals: {}, branches: [release], start_timeout: 4m}}, "
      "queue: {{enabled: {}, checks: [pull], batch_size: {}, parallel: {}, {}}}}}",
      house.other_settings(), house.merge_settings(), method, keep.second, books_.queue, batch_size, parallel,
      house.has_lanes ? lanes_setting : "");
}

void Admin::set_up() {
  const auto& house = books_.house = HouseRules::at_random(random_, hub_.now());
  sound_ = {{rules_file, house.rules()}, {settings_file, choose_settings()}};
  journal_.note("the {} policy is {}: {} {}", house.is_owners ? "owner's" : "repository's",
                house.in_files ? "in files" : "stored", sound_.at(rules_file), sound_.at(settings_file));
  auto files = house.files();
  if (house.in_files && !house.is_owners) files.insert(sound_.begin(), sound_.end());
  hub_.begin(files);
  if (house.in_files && house.is_owners) hub_.set_home(Access::granted, sound_);
  if (house.in_files) return;
  const auto subject = house.is_owners ? hub_.repository.owner() : hub_.repository.name;
  save(subject, DocumentKind::rules, sound_.at(rules_file));
  save(subject, DocumentKind::settings, sound_.at(settings_file));
}

void Admin::save(const std::string& subject, DocumentKind kind, const std::string& text) {
  engine::save_document(store_, {subject, kind, "carol", std::nullopt, hub_.now()}, text);
}

bool Admin::maybe_act() {
  if (random_.percent(books_.paused ? 30 : 2)) {
    set_paused(!books_.paused);
    return true;
  }
  // Of a file that it has never seen, the bot cannot know what it forbids.
  const bool is_broken = hub_.policy_broken_since.has_value();
  if (!books_.house.in_files || !books_.house.is_read_early || !random_.percent(is_broken ? 25 : 12)) return false;
  journal_.note("an admin {} the policy", is_broken ? "mends" : "breaks");
  is_broken ? write_policy(sound_) : break_policy();
  return true;
}

/// In the layer that does not hold the policy, since a stored version would hide its file.
void Admin::set_paused(bool paused) {
  journal_.note("an admin {} the bot", paused ? "pauses" : "resumes");
  books_.paused = paused;
  const auto subject = books_.house.is_owners ? hub_.repository.name : hub_.repository.owner();
  if (paused) return save(subject, DocumentKind::settings, "mode: paused");
  engine::unset_document(store_, {subject, DocumentKind::settings, "carol", std::nullopt, hub_.now()});
}

void Admin::break_policy() {
  if (books_.house.is_owners && random_.percent(40)) {
    journal_.count("policy: out of reach");
    return hub_.set_home(random_.one_of({Access::hidden, Access::forbidden}), sound_);
  }
  journal_.count("policy: broken");
  auto files = sound_;
  auto& text = files.at(random_.one_of({rules_file, settings_file}));
  text = random_.one_of({bad_yaml, symbolic_link});
  write_policy(files);
}

void Admin::write_policy(const Files& files) {
  if (books_.house.is_owners) return hub_.set_home(Access::granted, files);
  hub_.move_branch(trunk_branch, hub_.write(hub_.tip(trunk_branch), files, "carol"), "carol");
  oracle_.pushed_by_hand(trunk_branch);
}

}  // namespace mergebot::simulation
