#include "gitea/connection.hpp"

#include "http/url.hpp"

namespace mergebot::gitea {
namespace {

constexpr rest::Dialect dialect_named(std::string_view name) {
  return {.name = name, .page_size_parameter = "limit", .page_size = 50, .total_header = "X-Total-Count"};
}
constexpr rest::Dialect gitea_dialect = dialect_named("Gitea");
constexpr rest::Dialect forgejo_dialect = dialect_named("Forgejo");

}  // namespace

std::string path_of(std::string_view repository) {
  std::string path = "/repos";
  for (const auto part : split(repository, "/")) path += "/" + rest::path_segment(part);
  return path;
}

std::unique_ptr<forge::Forge> connect(const Options& options, http::Client& client, Clock& clock) {
  return std::make_unique<Connection>(options, client, clock);
}

Connection::Connection(const Options& options, http::Client& client, Clock& clock)
    : url_(rest::checked_root(options.url, "the forge's URL")),
      forgejo_(options.forgejo),
      clock_(clock),
      pipeline_(forgejo_ ? forgejo_dialect : gitea_dialect, url_ + "/api/v1", client, clock),
      token_("the bot account's token (MERGEBOT_FORGE_TOKEN)", options.token) {}

forge::Site Connection::site() const {
  return {.name = std::string(pipeline_.dialect().name),
          .url = url_,
          .pull_path = "pulls",
          .bypass =
              "add BOT to its allowlists for pushing and merging. Required approvals and checks hold for every merge, "
              "but not for `merge.method: push`",
          .folders = {".github", ".gitea", ".forgejo"},
          .owners = OwnersDialect::gitea};
}

forge::Identity Connection::identity() {
  const std::scoped_lock lock(identity_mutex_);
  if (identity_.handle.empty()) {
    const auto self = account_from(send({.target = "/user"}, forge::Urgency::landing).document().root());
    identity_ = {.account = self, .handle = self.login};
  }
  return identity_;
}

rest::Answer Connection::send(const rest::Call& call, forge::Urgency urgency) {
  return pipeline_.send(call, token_, urgency);
}

std::string Connection::git_authorization() { return rest::basic_authorization("mergebot", token_.token()); }

Account Connection::account_named(const std::string& login) const {
  // Not the profile's address: a site admin's token also sees those that their owners keep private.
  return {.login = login, .name = login, .email = lower(login) + "@noreply." + http::parse_url(url_).value().host};
}

Account Connection::account_from(rest::json::Value user) const {
  auto account = account_named(user["login"].string());
  account.id = user["id"].integer();
  if (const auto name = user["full_name"].string_or(""); !trim(name).empty()) account.name = trim(name);
  return account;
}

Strings Connection::workflow_folders() const {
  Strings folders{".gitea/workflows", ".github/workflows"};
  if (forgejo_) folders.insert(folders.begin(), ".forgejo/workflows");
  return folders;
}

}  // namespace mergebot::gitea
