#include "server/web/access.hpp"

#include <spdlog/spdlog.h>

namespace mergebot::server::web {
namespace {

constexpr Duration life_of_a_role = std::chrono::minutes(1);
constexpr Duration pause_after_no_answer = std::chrono::seconds(10);
constexpr int role_questions_at_once = 300;  // for each person
constexpr Duration between_role_questions = std::chrono::seconds(1);

}  // namespace

Access::Access(engine::Engine& engine, const Clock& clock, ForgeOpenness& openness)
    : engine_(engine),
      clock_(clock),
      openness_(openness),
      questions_(clock, role_questions_at_once, between_role_questions),
      questions_for_lists_(clock, role_questions_at_once, between_role_questions) {}

bool Access::is_public(const store::Repo& repo) {
  return repo.remote.id != 0 && !repo.remote.is_private && openness_.admits_strangers(repo.remote.name);
}

bool Access::may_see(const Viewer& viewer, const store::Repo& repo) {
  // An admin's visit asks too, so that the answer is known when the forge goes down.
  return is_public(repo) || viewer.has_token || role_of(viewer, repo) >= Role::read;
}

std::size_t Access::keep_visible(const Viewer& viewer, std::vector<store::Repo>& repos) {
  if (viewer.has_token) return 0;
  const auto closed = std::ranges::count_if(repos, [&](const store::Repo& repo) { return !is_public(repo); });
  // Or else the first answers of a long list would lapse before its last questions may be asked.
  const auto oldest_answer = std::max(life_of_a_role, closed * between_role_questions);
  std::size_t unknown = 0;
  std::erase_if(repos, [&](const store::Repo& repo) {
    if (is_public(repo)) return false;
    const auto role = role_of(viewer, repo, oldest_answer, questions_for_lists_);
    unknown += role ? 0 : 1;
    return role < Role::read;
  });
  return unknown;
}

bool Access::is_member(const Viewer& viewer, const store::Repo& repo) {
  return role_of(viewer, repo) >= (repo.remote.is_private ? Role::read : Role::triage);
}

bool Access::may_edit(const Viewer& viewer, const store::Repo& repo) { return role_of(viewer, repo) == Role::admin; }

void Access::require_editor(const Viewer& viewer, const store::Repo& repo) {
  const auto role = role_of(viewer, repo);
  if (role == Role::admin) return;
  if (!role)
    throw HttpError(503, "The forge cannot be asked for your rights just now. Try again, or use the admin token.");
  throw HttpError(
      403, fmt::format("Editing needs admin rights on {}. Sign in as one of its admins, or with the admin token.",
                       repo.remote.name));
}

std::optional<Role> Access::role_of(const Viewer& viewer, const store::Repo& repo) {
  return role_of(viewer, repo, life_of_a_role, questions_);
}

std::optional<Role> Access::role_of(const Viewer& viewer, const store::Repo& repo, Duration oldest_answer,
                                    Allowance& questions) {
  if (viewer.has_token) return Role::admin;
  // A repository that has sent no webhook is only a name, which anybody might own by now.
  if (viewer.login.empty() || repo.remote.id == 0) return Role::none;
  const std::pair key(repo.id, lower(viewer.login));
  const auto known = roles_.find(key);
  if (known && clock_.now() < known->asked_at + (known->role ? oldest_answer : pause_after_no_answer))
    return known->role;
  if (!questions.take(key.second)) return std::nullopt;
  std::optional<Role> role;
  try {
    role = engine_.role_of(repo.remote, viewer.login);
  } catch (const std::runtime_error& error) {
    // The bot may have been uninstalled.
    const auto* refusal = dynamic_cast<const forge::Refused*>(&error);
    if (refusal != nullptr && refusal->cause() == forge::Cause::not_found) role = Role::none;
    if (!role) spdlog::warn("A role could not be read: repo={} error={}", repo.remote.name, one_line(error.what()));
  }
  roles_.keep(key, std::make_shared<KnownRole>(KnownRole{role, clock_.now()}));
  return role;
}

}  // namespace mergebot::server::web
