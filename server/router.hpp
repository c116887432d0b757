#pragma once

#include <functional>
#include <map>
#include <optional>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

#include <boost/asio/post.hpp>
#include <boost/asio/thread_pool.hpp>

#include "http/server.hpp"
#include "http/url.hpp"
#include "server/admin_token.hpp"
#include "server/json.hpp"
#include "store/store.hpp"
#include "store/tokens.hpp"

namespace mergebot::server {

/// For what must not block an I/O thread. Each job is a request, so the connection limit bounds the queue.
using WorkerPool = boost::asio::thread_pool;

/// A request that has found its route.
struct Call {
  http::Request request;
  std::map<std::string, std::string> path;  // the values of the pattern's {names}
  http::Query query;
  std::string caller;  // "token:NAME" if a named token opened the route
};

/// The repository that the path names or, on an owner's routes, the owner. Throws InputError for a malformed name.
[[nodiscard]] std::string subject_of(const Call& call);

/// Must not block: it may run on an I/O thread. What it throws becomes an error response, as does what `Answer`
/// throws.
using Action = std::function<void(Call, const http::Respond&)>;
using Answer = std::function<http::Response(const Call&)>;

struct Route {
  std::string method;   // GET serves HEAD too
  std::string pattern;  // "/api/v1/repos/{owner}/{name}/audit"
  Action action;
  std::optional<store::Scope> scope;  // that a named token needs; if none is given, `read` for GET and else `write`
};
using Routes = std::vector<Route>;

/// Answers with `status` and {"error": message}.
class HttpError : public std::runtime_error {
 public:
  HttpError(int status, const std::string& message) : std::runtime_error(message), status_(status) {}
  [[nodiscard]] int status() const { return status_; }

 private:
  int status_;
};

[[nodiscard]] http::Response json_response(const Json& body, int status = 200);
[[nodiscard]] http::Response error_response(int status, std::string_view message);

struct Failure {
  int status = 0;
  std::string message;
};
// Both are for the exception that is being handled.
[[nodiscard]] Failure current_failure();
[[nodiscard]] http::Response current_error_response();

/// An action that works its answer out on `pool`, and so may block.
[[nodiscard]] Action on(WorkerPool& pool, Answer answer);

/// Where named tokens are looked up.
struct NamedTokens {
  store::Store& store;
  WorkerPool& pool;
};

/// Finds each request's route. Everything under /api needs a token, so no route can forget to ask for it.
class Router {
 public:
  /// `admin_token` must outlive it. `missing_page` answers for paths outside /api that have no route.
  Router(Routes routes, AdminToken& admin_token, Action missing_page = {},
         std::optional<NamedTokens> named_tokens = {});
  void handle(http::Request request, const http::Respond& respond) const;
  [[nodiscard]] const Routes& routes() const { return routes_; }

 private:
  void admit(http::Request request, http::Target target, const std::optional<store::Token>& named,
             const http::Respond& respond) const;
  [[nodiscard]] std::optional<http::Response> refusal_of_token(const http::Request& request) const;

  Routes routes_;
  AdminToken& admin_token_;
  Action missing_page_;
  std::optional<NamedTokens> named_tokens_;
};

}  // namespace mergebot::server
