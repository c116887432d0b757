#pragma once

#include <functional>
#include <optional>
#include <string>

#include "forge/forge.hpp"
#include "server/router.hpp"
#include "server/web/render.hpp"
#include "store/store.hpp"

/// The frame around every page: layout, security headers, cookies, sessions and the guard against forged forms.
namespace mergebot::server::web {

struct Viewer {
  std::string login;       // on the forge
  bool has_token = false;  // signed in with the admin token instead

  [[nodiscard]] bool signed_in() const { return has_token || !login.empty(); }
  /// For versions and the audit log. No login has a space.
  [[nodiscard]] std::string name() const { return has_token ? "admin token" : login; }
};

/// A request for a page.
struct Visit {
  Call call;
  Viewer viewer;
  std::string secret;  // the browser's cookie, which it may have without a session; empty if it has none
  http::Query form;    // of a POST

  // Each is empty if absent.
  [[nodiscard]] std::string query(const std::string& name) const;
  [[nodiscard]] std::string field(const std::string& name) const;
};

struct Page {
  std::string name;  // of its template
  std::string title;
  /// Templates also get `forge`, its name; `root`, which starts each of our own links; and `csrf`, for {{>
  /// partials/csrf}} in each form.
  Object values;
  int status = 200;
  bool live = false;        // the script keeps its [data-live] parts up to date
  std::string form_target;  // another site that its forms may be sent to, such as "https://github.com"
};

struct SiteOptions {
  std::string public_url;
  bool forge_sign_in = false;
  forge::Site forge;

  /// "/login/github".
  [[nodiscard]] std::string sign_in_path() const { return "/login/" + lower(forge.name); }
};

using PageAnswer = std::function<http::Response(const Visit&)>;

class Site {
 public:
  Site(store::Store& store, Clock& clock, AdminToken& admin_token, SiteOptions options);

  /// Runs `answer` on `pool`. A POST reaches it only from one of our own forms. What it throws becomes an error page.
  [[nodiscard]] Action action(WorkerPool& pool, PageAnswer answer) const;
  /// Like action(), on this thread.
  [[nodiscard]] http::Response serve(Call call, const PageAnswer& answer) const;

  [[nodiscard]] http::Response render(const Visit& visit, Page page) const;
  /// To a path of ours, or to an absolute URL.
  [[nodiscard]] http::Response redirect(const std::string& target) const;

  /// Starts a session under a new cookie, and goes on to `next` if that is a path of ours.
  [[nodiscard]] http::Response sign_in(const Visit& visit, const Viewer& viewer, const std::string& next) const;
  [[nodiscard]] http::Response sign_out(const Visit& visit) const;
  /// Goes to the sign-in page, and afterwards back here.
  [[nodiscard]] http::Response ask_to_sign_in(const Visit& visit) const;

  [[nodiscard]] Viewer viewer_of(const http::Request& request) const;
  [[nodiscard]] std::string cookie(const http::Request& request, std::string_view name) const;
  /// A response can set one cookie.
  void set_cookie(http::Response& response, const Visit& visit, std::string_view name, std::string_view value,
                  std::chrono::seconds lifetime) const;
  /// Gives the browser a cookie if it has none, so that a form on the page works before anybody has signed in.
  [[nodiscard]] http::Response render_with_cookie(Visit visit, Page page) const;

  /// The public URL, or else where this browser reached us.
  [[nodiscard]] std::string address(const http::Request& request) const;
  [[nodiscard]] AdminToken& admin_token() const { return admin_token_; }
  [[nodiscard]] const SiteOptions& options() const { return options_; }

 private:
  [[nodiscard]] bool is_https(const http::Request& request) const;
  [[nodiscard]] std::string cookie_name(const http::Request& request, std::string_view name) const;
  void read_form(Visit& visit) const;

  store::Store& store_;
  Clock& clock_;
  AdminToken& admin_token_;
  SiteOptions options_;
  std::string root_;  // the public URL's path
};

/// /assets, /login and /logout.
void add_frame_routes(Routes& routes, const Site& site, WorkerPool& pool);

/// Throws the one error that both a missing page and a hidden one give.
[[noreturn]] void throw_missing_page();
[[nodiscard]] Action missing_page(const Site& site, WorkerPool& pool);

}  // namespace mergebot::server::web
