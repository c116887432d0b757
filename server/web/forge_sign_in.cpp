#include <fmt/core.h>

#include "server/secrets.hpp"
#include "server/web/pages.hpp"

namespace mergebot::server::web {
namespace {

/// Holds "STATE.NEXT" while the browser is at the forge, which ties the code that comes back to this browser.
constexpr std::string_view state_cookie = "mergebot_sign_in";
constexpr std::size_t longest_next_path = 1000;

std::string callback_path(const Site& site) { return site.options().sign_in_path() + "/callback"; }

http::Response leave_for_forge(Pages& pages, const Visit& visit) {
  const Site& site = pages.site;
  const std::string address = site.address(visit.call.request);
  const std::string next = http::percent_encode(visit.query("next").substr(0, longest_next_path));
  // The cookie must belong to the host that the forge sends the browser back to.
  if (!visit.call.query.contains("moved"))
    return site.redirect(fmt::format("{}{}?moved=1&next={}", address, site.options().sign_in_path(), next));
  const std::string state = random_secret();
  http::Response response = site.redirect(rest::authorization_url(pages.oauth, address + callback_path(site), state));
  site.set_cookie(response, visit, state_cookie, state + "." + next, std::chrono::minutes(10));
  return response;
}

http::Response come_back_from_forge(Pages& pages, const Visit& visit) {
  const Site& site = pages.site;
  const std::string kept = site.cookie(visit.call.request, state_cookie);
  const std::size_t dot = kept.find('.');
  if (dot == std::string::npos || dot == 0 || !same_secret(kept.substr(0, dot), visit.query("state"))) {
    throw HttpError(403, "This sign-in did not start in this browser, or took over ten minutes. Sign in again.");
  }
  if (visit.query("code").empty())
    throw HttpError(403, pages.oauth.forge + " did not sign you in. Perhaps you cancelled there.");
  if (!pages.sign_ins.take(visit.call.request.peer)) {
    throw HttpError(429, "Too many sign-ins at once. Wait a few seconds and try again.");
  }
  const std::string login = rest::login_for_code(
      pages.oauth, pages.client, site.address(visit.call.request) + callback_path(site), visit.query("code"));
  auto kept_query = http::parse_form("next=" + kept.substr(dot + 1)).value_or(http::Query());
  return site.sign_in(visit, {.login = login}, kept_query["next"]);
}

}  // namespace

void add_forge_sign_in_routes(Routes& routes, Pages& pages) {
  Pools& pools = pages.backend.pools;
  routes.push_back({"GET", pages.site.options().sign_in_path(),
                    pages.site.action(pools.pages, std::bind_front(leave_for_forge, std::ref(pages)))});
  routes.push_back({"GET", callback_path(pages.site),
                    pages.site.action(pools.visitors, std::bind_front(come_back_from_forge, std::ref(pages)))});
}

}  // namespace mergebot::server::web
