#include "gitea_kit/repo.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <stdexcept>

#include "base/clock.hpp"

namespace mergebot::gitea_kit {

Repo::Repo(Server& server, const std::string& name) : server_(server), name_("acme/" + name) {
  server_.api(who::owner, "POST", "/orgs/acme/repos",
              {{"name", name}, {"default_branch", "main"}, {"auto_init", true}, {"readme", "Default"}});
}

Json Repo::api(const std::string& by, const std::string& method, const std::string& path, const Json& body) const {
  return server_.api(by, method, "/repos/" + name_ + path, body);
}

Sha Repo::commit(const std::string& by, const std::string& branch, const Texts& files, const std::string& message,
                 const std::string& from) {
  const bool in_fork = by == who::outsider;
  if (in_fork && !std::exchange(forked_, true)) api(by, "POST", "/forks", Json::object());
  const bool is_new = pushed_branches_.insert(branch).second;
  Json change{{"branch", is_new ? from : branch}, {"new_branch", branch}, {"message", message}};
  for (const auto& [path, text] : files) {
    change["files"].push_back({{"operation", "upload"}, {"path", path}, {"content", base64(text)}});
  }
  const auto repository = in_fork ? by + name_.substr(name_.find('/')) : name_;
  return server_.api(by, "POST", "/repos/" + repository + "/contents", change).at("commit").at("sha");
}

int Repo::open_pull(const std::string& by, const std::string& title, const Texts& files, const std::string& base) {
  const auto branch = fmt::format("change-{}", ++pulls_opened_);
  commit(by, branch, files, title, base);
  const auto source = by == who::outsider ? by + ":" + branch : branch;
  return api(by, "POST", "/pulls", {{"title", title}, {"head", source}, {"base", base}}).at("number");
}

std::int64_t Repo::review(int pull, const std::string& by, const std::string& verdict, const std::string& body) const {
  return api(by, "POST", fmt::format("/pulls/{}/reviews", pull), {{"event", verdict}, {"body", body}}).at("id");
}

void Repo::comment(int number, const std::string& by, const std::string& body) const {
  api(by, "POST", fmt::format("/issues/{}/comments", number), {{"body", body}});
}

void Repo::set_status(const Sha& commit, const std::string& context, const std::string& state) const {
  api(who::owner, "POST", "/statuses/" + commit, {{"context", context}, {"state", state}});
}

Json Repo::call_as_runner(const std::string& procedure, const Json& body) {
  const auto response = server_.send("POST", "/api/actions/runner.v1.RunnerService/" + procedure, runner_, body.dump());
  if (response.status != 200) throw std::runtime_error(procedure + " failed: " + response.body);
  return Json::parse(response.body);
}

void Repo::upload(const Json& task, const std::string& name, const std::string& bytes) {
  const auto& context = task.at("context");
  const auto call = [&](const std::string& procedure, Json body) {
    body.update(
        {{"name", name}, {"workflow_run_backend_id", context.at("run_id")}, {"workflow_job_run_backend_id", "1"}});
    const auto response = server_.send(
        "POST", "/twirp/github.actions.results.api.v1.ArtifactService/" + procedure,
        {{"Authorization", "Bearer " + context.at("gitea_runtime_token").get<std::string>()}}, body.dump());
    if (response.status != 200) throw std::runtime_error(procedure + " failed: " + response.body);
    return Json::parse(response.body);
  };
  const std::string address = call("CreateArtifact", {{"version", 4}}).at("signedUploadUrl");
  (void)server_.send("PUT", address.substr(server_.url().size()) + "&comp=block", {}, bytes);
  call("FinalizeArtifact", {{"size", bytes.size()}});
}

void Repo::run_job(const std::string& result, const std::string& log, const Texts& artifacts) {
  if (runner_.empty()) {
    const auto token = api(who::owner, "POST", "/actions/runners/registration-token").at("token");
    const auto runner = call_as_runner("Register", {{"name", name_}, {"token", token}, {"labels", Strings{"linux"}}});
    runner_ = {{"x-runner-uuid", runner.at("runner").at("uuid")}, {"x-runner-token", runner.at("runner").at("token")}};
  }
  Json offer;
  if (!eventually([&] { return (offer = call_as_runner("FetchTask", Json::object())).contains("task"); })) {
    throw std::runtime_error("Actions has no job to run");
  }
  const auto task = offer.at("task").at("id");
  for (const auto& [name, bytes] : artifacts) upload(offer.at("task"), name, bytes);
  const auto now = format_time(SystemClock().now());
  auto rows = Json::array();
  for (const auto line : split_lines(log)) rows.push_back({{"time", now}, {"content", line}});
  call_as_runner("UpdateLog", {{"taskId", task}, {"rows", rows}, {"noMore", true}});
  const char* code = result == "success" ? "RESULT_SUCCESS" : "RESULT_FAILURE";
  call_as_runner("UpdateTask", {{"state", {{"id", task}, {"result", code}, {"stoppedAt", now}}}});
}

Json Repo::pull(int number) const { return api(who::owner, "GET", fmt::format("/pulls/{}", number)); }

Sha Repo::head(int pull) const { return this->pull(pull).at("head").at("sha"); }

std::map<std::string, Sha> Repo::branches(const std::string& prefix) const {
  constexpr std::string_view heads = "refs/heads/";
  std::map<std::string, Sha> tips;
  for (const auto& ref : api(who::owner, "GET", "/git/refs/heads")) {
    const auto branch = ref.at("ref").get<std::string>().substr(heads.size());
    if (branch.starts_with(prefix)) tips[branch] = ref.at("object").at("sha");
  }
  return tips;
}

std::optional<std::string> Repo::file(const std::string& revision, const std::string& path) const {
  const auto response = server_.send("GET", fmt::format("/api/v1/repos/{}/raw/{}?ref={}", name_, path, revision),
                                     server_.signed_in_as(who::owner));
  return response.status == 200 ? std::optional(response.body) : std::nullopt;
}

Strings Repo::log(const std::string& branch) const {
  Strings messages;
  for (const auto& each : api(who::owner, "GET", "/commits?stat=false&files=false&verification=false&sha=" + branch)) {
    messages.push_back(each.at("commit").at("message"));
  }
  return messages;
}

Strings Repo::labels(int number) const {
  Strings names;
  for (const auto& label : api(who::owner, "GET", fmt::format("/issues/{}/labels", number)))
    names.push_back(label.at("name"));
  std::ranges::sort(names);
  return names;
}

std::string Repo::said(int number, const std::string& by) const {
  std::string text;
  for (const auto& each : api(who::owner, "GET", fmt::format("/issues/{}/comments", number))) {
    if (each.at("user").at("login") == by) text += each.at("body").get<std::string>() + "\n";
  }
  return text;
}

}  // namespace mergebot::gitea_kit
