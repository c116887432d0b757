#include "server/setup/welcome.hpp"

#include <algorithm>
#include <future>
#include <memory>
#include <span>
#include <vector>

#include "server/secrets.hpp"
#include "server/setup/doctor.hpp"
#include "server/web/wording.hpp"

namespace mergebot::server::setup {
namespace {

constexpr std::size_t most_repositories_welcomed = 100;

/// The webhook of an installation can be lost, and only a GitHub App gets one. After any other first webhook, the open
/// PRs are not looked for until a `round` has passed.
void adopt_newcomers(const Backend& backend, Duration round, std::vector<forge::Repository> found) {
  backend.store.read([&](store::Db& db) {
    std::erase_if(found, [&](const forge::Repository& each) {
      const auto known = store::repo_with_forge_id(db, each.id);
      return each.id == 0 || (known && known->first_seen_at + round < backend.clock.now());
    });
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
  adopt_newcomers(backend, service.reconcile_interval,
                  examine_running(service, backend.clock, [&](const Finding& each) { findings.push_back(each); }));
  std::ranges::stable_sort(findings, std::greater{}, &Finding::health);

  auto repos = backend.store.read(store::repos);
  std::erase_if(repos, [](const store::Repo& repo) { return repo.remote.id == 0; });
  repos.resize(std::min(repos.size(), most_repositories_welcomed));
  const auto describe_repository = [](const store::Repo& repo) { return web::Object{{"name", repo.remote.name}}; };
  const auto failures = std::ranges::count(findings, Health::failure, &Finding::health);
  const auto troubles =
      findings.size() - static_cast<std::size_t>(std::ranges::count(findings, Health::ok, &Finding::health));
  return pages.site.render(visit, {"welcome",
                                   "Welcome",
                                   {{"failures", failures == 0 ? "" : web::counted(failures, "thing")},
                                    {"troubles", web::list_of(std::span(findings).first(troubles), describe_finding)},
                                    {"sound", web::list_of(std::span(findings).subspan(troubles), describe_finding)},
                                    {"sound_count", findings.size() - troubles},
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
