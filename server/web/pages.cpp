#include "server/web/pages.hpp"

#include <array>

#include "base/errors.hpp"
#include "engine/app/documents.hpp"
#include "policy/names.hpp"

namespace mergebot::server::web {
namespace {

using RepoAnswer = std::function<http::Response(const RepoVisit&)>;

/// Only somebody who has signed in can make a page wait for GitHub. They get threads of their own.
Action page_action(Pages& pages, PageAnswer answer) {
  return [&pages, work = std::move(answer)](Call call, const http::Respond& respond) {
    Pools& pools = pages.backend.pools;
    post(pools.pages, [&pages, &pools, work, respond, posted = std::move(call)] {
      try {
        const Viewer viewer = pages.site.viewer_of(posted.request);
        if (may_wait(viewer, posted.request)) return pages.site.action(pools.visitors, work)(posted, respond);
        respond(pages.site.serve(posted, work));
      } catch (const std::exception&) {
        respond(current_error_response());
      }
    });
  };
}

http::Response in_repository(Pages& pages, const RepoAnswer& answer, const Visit& visit) {
  const std::string name = visit.call.path.at("owner") + "/" + visit.call.path.at("name");
  auto repo = pages.backend.store.read([&](store::Db& db) { return store::repo_named(db, name); });
  if (!repo || !pages.access.may_see(visit.viewer, *repo)) throw_missing_page();
  return answer({pages, visit, std::move(*repo), pages.backend.clock.now()});
}

http::Response repository_commands(const RepoVisit& at) {
  std::optional<Permissions> permissions;
  if (at.may_see_owners(store::DocumentKind::settings))
    permissions = at.read([&](store::Db& db) { return policy::settings_of(db, at.repo.id); }).permissions;
  return at.render("/commands", commands_page(at.pages.backend.engine.known_handle(), permissions));
}

}  // namespace

bool RepoVisit::may_see_owners(store::DocumentKind kind) const {
  const auto owners = read([&](store::Db& db) { return policy::layers_of(db, repo).owner[kind]; });
  if (owners.source != store::from_repository || pages.access.is_member(visit.viewer, repo)) return true;
  const auto home = read([&](store::Db& db) { return store::repo_named(db, policy::home_of(repo.remote.name)); });
  return home && pages.access.may_see(visit.viewer, *home);
}

Pages::Pages(const Site& frame, const Backend& parts, http::Client& outgoing, rest::OAuthClient sign_in)
    : site(frame),
      backend(parts),
      client(outgoing),
      oauth(std::move(sign_in)),
      openness(outgoing, oauth.api_url, parts.clock),
      access(parts.engine, parts.clock, openness),
      refresher(parts.engine, parts.clock, parts.pools.refreshes),
      sign_ins(parts.clock, 30, std::chrono::seconds(2)) {}

bool may_wait(const Viewer& viewer, const http::Request& request) {
  return !viewer.login.empty() || (viewer.has_token && request.method == "POST");
}

std::string handle_for_pages(engine::Engine& engine) {
  try {
    return engine.handles().front();
  } catch (const TransientError&) {
    return engine.known_handle();
  }
}

void add_page_routes(Routes& routes, Pages& pages) {
  const auto add = [&](const char* method, const std::string& path, RepoAnswer answer) {
    routes.push_back({method, "/repos/{owner}/{name}" + path,
                      page_action(pages, std::bind_front(in_repository, std::ref(pages), std::move(answer)))});
  };
  routes.push_back({"GET", "/", page_action(pages, std::bind_front(overview_page, std::ref(pages)))});
  routes.push_back({"GET", "/commands", pages.site.action(pages.backend.pools.visitors, [&pages](const Visit& visit) {
                      return pages.site.render(visit,
                                               commands_page(handle_for_pages(pages.backend.engine), std::nullopt));
                    })});
  add("GET", "", repository_page);
  add("GET", "/pulls/{number}", pull_page);
  add("GET", "/queue", queue_page);
  add("GET", "/trunk", trunk_page);
  add("GET", "/insights", insights_page);
  add("GET", "/audit", audit_log_page);
  add("GET", "/commands", repository_commands);
  for (const auto kind : {store::DocumentKind::rules, store::DocumentKind::settings}) {
    const std::string path = "/" + std::string(name_of(kind));
    add("GET", path, std::bind_front(editor_page, kind));
    add("POST", path, std::bind_front(submit_edit, kind));
    add("GET", path + "/versions/{version}", std::bind_front(version_page, kind));
  }
  if (!pages.oauth.id.empty()) add_forge_sign_in_routes(routes, pages);
}

std::string RepoVisit::on_forge(const std::string& rest) const {
  return pages.oauth.web_url + "/" + repo.remote.name + rest;
}

Value RepoVisit::pull(int number, const std::string& title) const {
  if (number == 0) return false;
  return Object{{"number", number}, {"title", title}, {"path", path() + "/pulls/" + std::to_string(number)}};
}

Value RepoVisit::commit(const Sha& sha) const {
  if (sha.empty()) return false;
  return Object{{"sha", short_sha(sha)}, {"url", on_forge("/commit/" + sha)}};
}

http::Response RepoVisit::render(std::string_view tab, Page page) const {
  using Tab = std::pair<const char*, const char*>;
  static constexpr std::array tabs{
      Tab{"", "Overview"},    Tab{"/queue", "Queue"},       Tab{"/trunk", "Trunk"},     Tab{"/insights", "Insights"},
      Tab{"/rules", "Rules"}, Tab{"/settings", "Settings"}, Tab{"/audit", "Audit log"}, Tab{"/commands", "Commands"}};
  const auto describe = [&](const Tab& each) {
    return Object{{"path", path() + each.first}, {"label", each.second}, {"current", tab == each.first}};
  };
  page.values.push_back({"repository", Object{{"name", repo.remote.name},
                                              {"path", path()},
                                              {"private", repo.remote.is_private},
                                              {"tabs", list_of(tabs, describe)}}});
  return pages.site.render(visit, std::move(page));
}

}  // namespace mergebot::server::web
