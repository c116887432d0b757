#include "server/web/site.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "server/secrets.hpp"
#include "server/web/files.hpp"
#include "store/sessions.hpp"

namespace mergebot::server::web {
namespace {

constexpr std::string_view session_cookie = "mergebot_session";
constexpr std::chrono::seconds session_lifetime = std::chrono::days(7);
/// Holds the largest document, with every byte of it percent-encoded.
constexpr std::size_t largest_form = std::size_t{8} << 20U;

std::string value_in(const http::Query& values, const std::string& name) {
  const auto found = values.find(name);
  return found == values.end() ? "" : found->second;
}

std::string csrf_token(const std::string& secret) { return secret.empty() ? "" : digest_of("csrf " + secret); }

bool same_origin(std::string_view left, std::string_view right) {
  const auto one = http::parse_url(left);
  const auto other = http::parse_url(right);
  return one && other && one->scheme == other->scheme && one->host == other->host && one->port == other->port;
}

/// Browsers take "//host" and "/\host" for another site, and drop tabs and line breaks first.
bool is_own_path(std::string_view path) {
  const auto is_plain = [](char letter) { return letter > ' ' && letter <= '~' && letter != '\\'; };
  return path.starts_with('/') && !path.starts_with("//") && std::ranges::all_of(path, is_plain);
}

http::Headers page_headers(const std::string& form_target) {
  return {{"Content-Type", "text/html; charset=utf-8"},
          {"Cache-Control", "no-store"},
          {"Content-Security-Policy",
           fmt::format("default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
                       "base-uri 'none'; frame-ancestors 'none'; form-action 'self'{}{}",
                       form_target.empty() ? "" : " ", form_target)},
          {"X-Content-Type-Options", "nosniff"},
          {"Referrer-Policy", "same-origin"}};
}

std::string sign_in_path(const Visit& visit) {
  const http::Request& request = visit.call.request;
  const bool can_return =
      (request.method != "POST" || visit.form.contains("text")) && !request.target.starts_with("/login");
  return can_return ? "/login?next=" + http::percent_encode(request.target) : "/login";
}

/// Whatever went wrong, what somebody typed in an editor comes back, in a form that sends it for review again.
Object describe_draft(const Visit& visit) {
  const auto& target = visit.call.request.target;
  return {
      {"text", visit.field("text")}, {"version", visit.field("version")}, {"path", is_own_path(target) ? target : "/"}};
}

Page failure_page(const Failure& failure) {
  const char* title = failure.status == 404   ? "Not found"
                      : failure.status == 403 ? "Not allowed"
                      : failure.status < 500  ? "That did not work"
                                              : "Something went wrong";
  return {"error", title, {{"message", failure.message}, {"status", failure.status}}, failure.status};
}

}  // namespace

std::string Visit::query(const std::string& name) const { return value_in(call.query, name); }
std::string Visit::field(const std::string& name) const { return value_in(form, name); }

Site::Site(store::Store& store, Clock& clock, AdminToken& admin_token, SiteOptions options)
    : store_(store), clock_(clock), admin_token_(admin_token), options_(std::move(options)) {
  if (const auto url = http::parse_url(options_.public_url); url && url->target != "/") root_ = url->target;
}

Action Site::action(WorkerPool& pool, PageAnswer answer) const {
  return on(pool, [this, work = std::move(answer)](const Call& call) { return serve(call, work); });
}

http::Response Site::serve(Call call, const PageAnswer& answer) const {
  Visit visit{std::move(call)};
  try {
    visit.secret = cookie(visit.call.request, session_cookie);
    visit.viewer = viewer_of(visit.call.request);
    if (visit.call.request.method == "POST") read_form(visit);
    return answer(visit);
  } catch (const std::exception&) {
    auto page = failure_page(current_failure());
    if (!visit.form.contains("text")) return render(visit, std::move(page));
    page.values.push_back({"draft", describe_draft(visit)});
    return render_with_cookie(visit, std::move(page));
  }
}

Viewer Site::viewer_of(const http::Request& request) const {
  const std::string secret = cookie(request, session_cookie);
  if (secret.empty()) return {};
  const auto login = store_.read(
      [&](store::Db& db) { return store::session_login(db, admin_token_.bound_digest(secret), clock_.now()); });
  return login ? Viewer{*login, login->empty()} : Viewer{};
}

void Site::read_form(Visit& visit) const {
  const http::Request& request = visit.call.request;
  const std::string_view origin = http::header(request.headers, "Origin");
  const std::string host(http::header(request.headers, "Host"));
  if (request.headers.contains("Origin") && !same_origin(origin, options_.public_url) &&
      !same_origin(origin, "https://" + host) && !same_origin(origin, "http://" + host)) {
    throw HttpError(403, "This form was sent from another site. Behind a proxy, set MERGEBOT_PUBLIC_URL.");
  }
  if (request.body.size() > largest_form) throw HttpError(413, "The form is larger than 8 MB.");
  auto form = http::parse_form(request.body);
  if (!form) throw HttpError(400, "The form could not be read.");
  visit.form = std::move(*form);
  if (visit.secret.empty() || !same_secret(visit.field("csrf"), csrf_token(visit.secret))) {
    throw HttpError(403, fmt::format("This form is from before you last signed in or out, or the browser keeps no "
                                     "cookies for {}. Send it again.",
                                     address(request)));
  }
}

http::Response Site::render(const Visit& visit, Page page) const {
  page.values.insert(page.values.end(), {{"root", root_},
                                         {"forge", options_.forge.name},
                                         {"csrf", csrf_token(visit.secret)},
                                         {"page_title", page.title},
                                         {"viewer", visit.viewer.name()},
                                         {"sign_in_path", sign_in_path(visit)},
                                         {"files_version", files_version()},
                                         {"live", page.live}});
  Html content = render_template(page.name, page.values);
  page.values.push_back({"content", std::move(content)});
  return {page.status, page_headers(page.form_target), render_template("layout", page.values).markup};
}

http::Response Site::render_with_cookie(Visit visit, Page page) const {
  if (!visit.secret.empty()) return render(visit, std::move(page));
  visit.secret = random_secret();
  http::Response response = render(visit, std::move(page));
  set_cookie(response, visit, session_cookie, visit.secret, session_lifetime);
  return response;
}

http::Response Site::redirect(const std::string& target) const {
  http::Response response{303, page_headers("")};
  response.headers["Location"] = target.starts_with('/') ? root_ + target : target;
  return response;
}

http::Response Site::sign_in(const Visit& visit, const Viewer& viewer, const std::string& next) const {
  const std::string secret = random_secret();
  const Instant now = clock_.now();
  store_.write([&](store::Db& db) {
    store::end_session(db, admin_token_.bound_digest(visit.secret));
    store::add_session(db, {admin_token_.bound_digest(secret), viewer.login, now + session_lifetime}, now);
  });
  http::Response response = redirect(is_own_path(next) ? next : "/");
  set_cookie(response, visit, session_cookie, secret, session_lifetime);
  return response;
}

http::Response Site::sign_out(const Visit& visit) const {
  if (visit.viewer.signed_in()) {
    store_.write([&](store::Db& db) { store::end_session(db, admin_token_.bound_digest(visit.secret)); });
  }
  http::Response response = redirect("/");
  set_cookie(response, visit, session_cookie, "", std::chrono::seconds(0));
  return response;
}

http::Response Site::ask_to_sign_in(const Visit& visit) const { return redirect(sign_in_path(visit)); }

bool Site::is_https(const http::Request& request) const {
  return lower(options_.public_url).starts_with("https:") ||
         http::header(request.headers, "X-Forwarded-Proto") == "https";
}

std::string Site::address(const http::Request& request) const {
  if (!options_.public_url.empty()) return options_.public_url;
  return fmt::format("{}://{}", is_https(request) ? "https" : "http", http::header(request.headers, "Host"));
}

std::string Site::cookie_name(const http::Request& request, std::string_view name) const {
  // Browsers let no neighbouring host set a cookie with this prefix.
  return fmt::format("{}{}", is_https(request) ? "__Host-" : "", name);
}

std::string Site::cookie(const http::Request& request, std::string_view name) const {
  const std::string start = cookie_name(request, name) + "=";
  for (const std::string_view pair : split(http::header(request.headers, "Cookie"), ";")) {
    if (trim(pair).starts_with(start)) return std::string(trim(pair).substr(start.size()));
  }
  return "";
}

void Site::set_cookie(http::Response& response, const Visit& visit, std::string_view name, std::string_view value,
                      std::chrono::seconds lifetime) const {
  const http::Request& request = visit.call.request;
  // Lax, since people arrive by links from GitHub.
  response.headers["Set-Cookie"] =
      fmt::format("{}={}; Path=/; Max-Age={}; HttpOnly; SameSite=Lax{}", cookie_name(request, name), value,
                  lifetime.count(), is_https(request) ? "; Secure" : "");
}

}  // namespace mergebot::server::web
