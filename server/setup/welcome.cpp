#include "server/setup/welcome.hpp"

#include <algorithm>
#include <future>
#include <memory>
#include <vector>

#include "server/secrets.hpp"
#include "server/setup/doctor.hpp"
#include "server/web/wording.hpp"
#include "store/activity.hpp"

namespace mergebot::server::setup {
namespace {

constexpr std::size_t most_repositories_welcomed = 100;

/// The webhook of an installation can be lost, and only a GitHub App gets one.
void adopt_unheard(const Backend& backend, std::vector<forge::Repository> found) {
  backend.store.read([&](store::Db& db) {
    std::erase_if(
        found, [&](const forge::Repository& each) { return each.id == 0 || store::repo_with_forge_id(db, each.id); });
  });
  std::vector<std::future<bool>> stored;
  for (const auto& repository : found) {
    const auto promise = std::make_shared<std::promise<bool>>();
    stored.push_back(promise->get_future());
    backend.engine.receive(random_secret(), {repository, "", forge::RepositoryChanged{{repository}}},
                           [promise](bool done) { promise->set_value(done); });
  }
  for (const auto& each : stored) each.wait();
}

web::Object describe_finding(const Finding& finding) {
  const auto badge = finding.health == Health::ok        ? web::badge("OK", "good")
                     : finding.health == Health::warning ? web::badge("Warning", "wait")
                                                         : web::badge("Failure", "bad");
  return {{"state", badge}, {"subject", finding.subject}, {"text", finding.text}, {"remedy", finding.remedy}};
}

http::Response welcome_page(web::Pages& pages, const config::Service& service, const web::Visit& visit) {
  if (!visit.viewer.signed_in()) return pages.site.ask_to_sign_in(visit);
  if (!visit.viewer.has_token) throw HttpError(403, "This page needs the admin token. Sign out, and sign in with it.");
  const Backend& backend = pages.backend;
  std::vector<Finding> findings;
  adopt_unheard(backend,
                examine_running(service, backend.clock, [&](const Finding& each) { findings.push_back(each); }));
  std::ranges::stable_sort(findings, std::greater{}, &Finding::health);

  auto repos = backend.store.read(store::repos);
  std::erase_if(repos, [](const store::Repo& repo) { return repo.remote.id == 0; });
  repos.resize(std::min(repos.size(), most_repositories_welcomed));
  const auto describe_repository = [](const store::Repo& repo) { return web::Object{{"name", repo.remote.name}}; };
  const auto failures = std::ranges::count(findings, Health::failure, &Finding::health);
  return pages.site.render(visit, {"welcome",
                                   "Welcome",
                                   {{"failures", failures == 0 ? "" : web::counted(failures, "thing")},
                                    {"findings", web::list_of(findings, describe_finding)},
                                    {"repositories", web::list_of(repos, describe_repository)},
                                    {"handle", web::handle_for_pages(backend.engine)}}});
}

}  // namespace

void add_welcome_route(Routes& routes, web::Pages& pages, const config::Service& service) {
  routes.push_back(
      {"GET", "/welcome",
       pages.site.action(pages.backend.pools.visitors, std::bind_front(welcome_page, std::ref(pages), service))});
}

}  // namespace mergebot::server::setup
