#include <functional>

#include "server/web/files.hpp"
#include "server/web/site.hpp"

namespace mergebot::server::web {
namespace {

void serve_asset(const Call& call, const http::Respond& respond) {
  const auto found = embedded_files().find("assets/" + call.path.at("file"));
  if (found == embedded_files().end()) throw HttpError(404, "there is no such file");
  const auto& [name, text] = *found;
  const char* type = name.ends_with(".css")  ? "text/css; charset=utf-8"
                     : name.ends_with(".js") ? "text/javascript; charset=utf-8"
                                             : "image/svg+xml";
  const bool is_current = call.query.contains("v") && call.query.at("v") == files_version();
  respond({200,
           {{"Content-Type", type},
            {"Cache-Control", is_current ? "public, max-age=31536000, immutable" : "no-cache"},
            {"Content-Security-Policy", "default-src 'none'"},
            {"X-Content-Type-Options", "nosniff"}},
           std::string(text)});
}

http::Response sign_in_form(const Site& site, const Visit& visit, const std::string& next, const Failure& failure) {
  return site.render_with_cookie(visit,
                                 {"sign_in",
                                  "Sign in",
                                  {{"next", next},
                                   {"next_in_query", http::percent_encode(next)},
                                   {"forge_sign_in", site.options().forge_sign_in ? site.options().sign_in_path() : ""},
                                   {"problem", failure.message}},
                                  failure.status});
}

http::Response sign_in_with_token(const Site& site, const Visit& visit) {
  const std::string next = visit.field("next");
  const auto verdict = site.admin_token().check(trim(visit.field("token")), visit.call.request.peer);
  if (verdict == AdminToken::Verdict::right) return site.sign_in(visit, {.has_token = true}, next);
  return sign_in_form(site, visit, next,
                      verdict == AdminToken::Verdict::wrong
                          ? Failure{403, "That is not the admin token."}
                          : Failure{429, "Too many wrong tokens. Wait a few seconds and try again."});
}

}  // namespace

void add_frame_routes(Routes& routes, const Site& site, WorkerPool& pool) {
  const auto show_form = [&site](const Visit& visit) { return sign_in_form(site, visit, visit.query("next"), {200}); };
  routes.push_back({"GET", "/assets/{file}", serve_asset});
  routes.push_back({"GET", "/login", site.action(pool, show_form)});
  routes.push_back({"POST", "/login", site.action(pool, std::bind_front(sign_in_with_token, std::cref(site)))});
  routes.push_back({"POST", "/logout", site.action(pool, std::bind_front(&Site::sign_out, &site))});
}

void throw_missing_page() { throw HttpError(404, "There is no such page, or you may not see it."); }

Action missing_page(const Site& site, WorkerPool& pool) {
  return site.action(pool, [](const Visit&) -> http::Response { throw_missing_page(); });
}

}  // namespace mergebot::server::web
