#include "github/connection.hpp"

#include <fmt/core.h>

#include <string_view>
#include <utility>

#include "http/url.hpp"

namespace mergebot::github {
namespace {

constexpr Duration account_life = std::chrono::hours(6);
// Many a 403 or 404 is an ordinary answer, so they cast doubt on the installation only this often.
constexpr Duration installation_trust = std::chrono::minutes(10);

/// With the installation that the caller believes in, so that newer news from a webhook is tried first.
std::string installation_key(const forge::Repository& repository) {
  return fmt::format("{} {}", lower(repository_path(repository)), repository.installation);
}

/// Strangers cannot read these even of a public repository.
bool is_about_members(std::string_view target) {
  return target.starts_with("/orgs/") || contains(target, "/collaborators/");
}

}  // namespace

std::string repository_path(const forge::Repository& repository) {
  if (repository.id != 0) return fmt::format("/repositories/{}", repository.id);
  const auto name = repository.name.substr(repository.name.find('/') + 1);
  return fmt::format("/repos/{}/{}", path_segment(repository.owner()), path_segment(name));
}

std::unique_ptr<forge::Forge> connect(const Options& options, http::Client& client, Clock& clock) {
  return std::make_unique<Connection>(options, client, clock);
}

Connection::Connection(const Options& options, http::Client& client, Clock& clock)
    : web_url_(rest::checked_root(options.web_url, "GitHub's URL")),
      no_reply_domain_("users.noreply." + http::parse_url(web_url_).value().host),
      clock_(clock),
      pipeline_(dialect, rest::checked_root(options.api_url, "GitHub's API URL"), client, clock),
      own_token_(options.app_id.empty() ? "the bot account's token" : "anonymous requests; install the App",
                 options.app_id.empty() ? std::string(trim(options.token)) : "") {
  if (!options.app_id.empty()) {
    app_.emplace(std::string(trim(options.app_id)), options.private_key, pipeline_, clock);
  } else if (const auto token = own_token_.token(); token.empty()) {
    throw InputError("GitHub needs credentials: give an App's id and private key, or a bot account's token");
  } else if (token != one_line(token)) {
    throw InputError("the bot account's token has a line break or another control character in it");
  }
}

forge::Site Connection::site() const {
  return {"GitHub", web_url_, "pull",
          "add BOT to the bypass list of each of its rulesets or, in its branch protection rule, to those who may push "
          "(\"Allow specified actors to bypass required pull requests\")"};
}

std::vector<forge::Allowance> Connection::allowances() {
  if (app_) return app_->allowances();
  const auto own = own_token_.limits().allowance(clock_.now());
  return own ? std::vector{*own} : std::vector<forge::Allowance>();
}

Answer Connection::send(const forge::Repository& repository, const Call& call, forge::Urgency urgency) {
  if (!app_) return pipeline_.send(call, own_token_, urgency);
  try {
    return send_as_installation(repository, call, urgency);
  } catch (const InstallationGone&) {
    static_cast<void>(look_up_installation(repository));
    return send_as_installation(repository, call, urgency);
  }
}

Answer Connection::send_as_installation(const forge::Repository& repository, const Call& call, forge::Urgency urgency) {
  const bool hidden = repository.is_private || repository.id == 0;
  // One that is only being looked for, under an installation of its owner, has not been anywhere else.
  for (bool may_have_moved = repository.id != 0 || repository.installation == 0, may_be_renewed = true;;) {
    const auto installation = installation_of(repository);
    auto& credential = app_->installation(installation);
    const auto token = credential.token();
    const auto before = credential.standing();
    auto answer = pipeline_.send(call, credential, urgency);
    const bool needs_grant = call.method != "GET" || repository.is_private || is_about_members(call.target);
    if (answer.ok() && needs_grant && !call.target.starts_with("/users/")) credential.note_granted(token);
    if (!answer.from_api || (answer.status != 403 && answer.status != 404)) return answer;
    // After a transfer the former installation still gets tokens, but they no longer reach the repository.
    if (std::exchange(may_have_moved, false) && installation_has_changed(repository, installation)) continue;

    // The token may have been renewed on the way, after a 401.
    if (token != credential.token() && std::exchange(may_be_renewed, false)) continue;
    const bool blames_token =
        answer.status == 404 ? needs_grant || hidden : contains(answer.reasons(), "not accessible");
    if (!blames_token || !before.recent || before.granted) return answer;
    // The App's own token is never new, so it can tell at once that there is no such repository.
    const bool looked_for = repository.id == 0 && call.target == repository_path(repository);
    if (looked_for) static_cast<void>(look_up_installation(repository));
    // Many a 404 is an ordinary answer. The repository itself tells whether this one can be believed.
    if (repository.is_private && pipeline_.send({.target = repository_path(repository)}, credential, urgency).ok()) {
      credential.note_granted(token);
    } else if (before.brand_new) {
      clock_.sleep_for(pause_for_new_token);
    } else if (repository.is_private || looked_for) {
      throw TransientError("GitHub does not know the App's new token yet: " + answer.describe());
    } else {
      return answer;
    }
  }
}

Connection::GitToken Connection::git_token(const forge::Repository& repository, bool renew) {
  if (!app_) return {own_token_.token()};
  const auto token_of = [renew](InstallationToken& credential) {
    if (renew) credential.discard(credential.token());
    return GitToken{credential.token(), credential.standing()};
  };
  try {
    return token_of(app_->installation(renew ? look_up_installation(repository) : installation_of(repository)));
  } catch (const InstallationGone&) {
    return token_of(app_->installation(look_up_installation(repository)));
  }
}

std::int64_t Connection::installation_of(const forge::Repository& repository) {
  if (!app_) return 0;
  if (const auto known = installations_.find(installation_key(repository))) return known->value;
  return repository.installation != 0 ? repository.installation : look_up_installation(repository);
}

std::int64_t Connection::look_up_installation(const forge::Repository& repository) {
  const auto answer =
      pipeline_.send({.target = repository_path(repository) + "/installation"}, *app_, forge::Urgency::landing);
  if (answer.status == 404) {
    throw forge::Refused(
        forge::Cause::not_found,
        fmt::format("the App is not installed on {}, or there is no such repository", one_line(repository.name)));
  }
  const auto id = answer.document()["id"].integer();
  installations_.keep(installation_key(repository), learnt_now(id));
  return id;
}

bool Connection::installation_has_changed(const forge::Repository& repository, std::int64_t used) {
  const auto known = installations_.find(installation_key(repository));
  const bool trusted = known && clock_.now() - known->learnt_at < installation_trust;
  return (trusted ? known->value : look_up_installation(repository)) != used;
}

forge::Identity Connection::identity() {
  const std::lock_guard lock(identity_mutex_);
  if (identity_) return *identity_;
  if (app_) {
    identity_ = app_identity();
  } else {
    const auto self =
        account_from(pipeline_.send({.target = "/user"}, own_token_, forge::Urgency::landing).document().root());
    identity_ = {.account = self, .handle = self.login};
  }
  return *identity_;
}

forge::Identity Connection::app_identity() {
  const auto app = pipeline_.send({.target = "/app"}, *app_, forge::Urgency::landing).document();
  const auto slug = app["slug"].string();
  const auto bot =
      pipeline_.send({.target = "/users/" + path_segment(slug + "[bot]")}, any_installation(), forge::Urgency::landing);
  // An enterprise that owns an App has a slug instead of a login.
  return {.account = account_from(bot.document().root()),
          .handle = slug,
          .owner = app["owner"]["login"].string_or(app["owner"]["slug"].string_or(""))};
}

/// The App's own token cannot read users. Anonymous requests can, but get 60 an hour, and none on a private server.
Credential& Connection::any_installation() {
  const auto installations =
      pipeline_.send({.target = "/app/installations?per_page=100"}, *app_, forge::Urgency::landing).document();
  for (const auto& installation : installations.root().items()) {
    if (installation["suspended_at"].is_null()) return app_->installation(installation["id"].integer());
  }
  return own_token_;
}

Account Connection::account(const forge::Repository& repository, const std::string& login, forge::Urgency urgency) {
  const auto known = accounts_.find(lower(login));
  if (known && clock_.now() - known->learnt_at < account_life) return known->value;
  const auto answer = send(repository, {.target = "/users/" + path_segment(login)}, urgency);
  // Some authors have no profile, and their work should land all the same.
  auto found = answer.status == 404 ? Account{.login = login, .name = login, .email = login + "@" + no_reply_domain_}
                                    : account_from(answer.document().root());
  accounts_.keep(lower(login), learnt_now(found));
  return found;
}

Account Connection::account_from(json::Value user) const {
  const auto login = user["login"].string();
  const auto id = user["id"].integer();
  const std::string name(trim(user["name"].string_or("")));
  return {.login = login,
          .id = id,
          .name = name.empty() ? login : name,
          .email = fmt::format("{}+{}@{}", id, login, no_reply_domain_),
          .public_email = user["email"].string_or("")};
}

}  // namespace mergebot::github
