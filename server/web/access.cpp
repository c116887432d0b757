#include "server/web/access.hpp"

#include <spdlog/spdlog.h>

namespace mergebot::server::web {
namespace {

constexpr Duration life_of_a_role = std::chrono::minutes(1);
constexpr Duration pause_after_no_answer = std::chrono::seconds(10);
constexpr int role_questions_at_once = 300;  // for each person; the overview asks one for each private repository

}  // namespace

Access::Access(engine::Engine& engine, const Clock& clock)
    : engine_(engine), clock_(clock), questions_(clock, role_questions_at_once, std::chrono::seconds(1)) {}

bool Access::may_see(const Viewer& viewer, const store::Repo& repo) {
  const bool is_public = repo.remote.id != 0 && !repo.remote.is_private;
  return is_public || role_of(viewer, repo) >= Role::read;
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
  if (viewer.has_token) return Role::admin;
  // A repository that has sent no webhook is only a name, which anybody might own by now.
  if (viewer.login.empty() || repo.remote.id == 0) return Role::none;
  const std::pair key(repo.id, lower(viewer.login));
  if (const auto known = roles_.find(key); known && clock_.now() < known->until) return known->role;
  if (!questions_.take(key.second)) return std::nullopt;
  std::optional<Role> role;
  try {
    role = engine_.role_of(repo.remote, viewer.login);
  } catch (const std::runtime_error& error) {
    spdlog::warn("A role could not be read: repo={} error={}", repo.remote.name, one_line(error.what()));
  }
  roles_.keep(key, std::make_shared<KnownRole>(
                       KnownRole{role, clock_.now() + (role ? life_of_a_role : pause_after_no_answer)}));
  return role;
}

}  // namespace mergebot::server::web
