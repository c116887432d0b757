#include "engine/repo/rights.hpp"

#include <optional>
#include <string>

#include "store/label_givers.hpp"
#include "store/landings.hpp"

namespace mergebot::engine {

std::optional<std::string> rights_lacking(const Repo& repo, forge::Members& members, Commenter& person,
                                          const std::string& author, const Command& command) {
  const auto& permissions = repo.settings().permissions;
  person.is_author = equals_ignoring_case(author, person.login);
  person.has_landed_before = repo.query(store::has_landed_before, person.login);
  for (const auto& team : teams_asked_about(command, permissions)) {
    if (includes_ignoring_case(members.team_members(team), person.login)) person.teams.push_back(team);
  }
  return missing_rights(command, person, permissions);
}

std::optional<LabelGiver> giver_of_label(const Repo& repo, const Timeline& timeline, int number,
                                         const std::string& label) {
  // So that an old command does not answer for a label that the bot adds again by a rule.
  constexpr Duration longest_way_to_the_forge = std::chrono::minutes(5);
  const auto event = last_event(timeline, PullEventKind::labeled, label);
  if (!event || event->actor.empty()) return std::nullopt;
  const auto asked_in = repo.is_bot(event->actor)
                            ? repo.query(store::label_command, number, label, event->time - longest_way_to_the_forge)
                            : store::Remark{.number = number, .author = event->actor, .written_at = event->time};
  return asked_in ? std::optional(LabelGiver{asked_in->author, *event, *asked_in}) : std::nullopt;
}

}  // namespace mergebot::engine
