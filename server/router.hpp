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

namespace mergebot::server {

/// For what must not block an I/O thread. Each job is a request, so the connection limit bounds the queue.
using WorkerPool = boost::asio::thread_pool;

/// A request that has found its route.
struct Call {
  http::Request request;
  std::map<std::string, std::string> path;  // the values of the pattern's {names}
  http::Query query;
};

/// Runs on the I/O thread. What it throws becomes an error response, as does what `Answer` throws.
using Action = std::function<void(Call, const http::Respond&)>;
using Answer = std::function<http::Response(const Call&)>;

struct Route {
  std::string method;   // GET serves HEAD too
  std::string pattern;  // "/api/v1/repos/{owner}/{name}/audit"
  Action action;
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

/// Finds each request's route. Everything under /api needs the admin token, so no route can forget to ask for it.
class Router {
 public:
  /// `admin_token` must outlive it. `missing_page` answers for paths outside /api that have no route.
  Router(Routes routes, AdminToken& admin_token, Action missing_page = {});
  void handle(http::Request request, const http::Respond& respond) const;
  [[nodiscard]] const Routes& routes() const { return routes_; }

 private:
  [[nodiscard]] std::optional<http::Response> refusal_of_token(const http::Request& request) const;

  Routes routes_;
  AdminToken& admin_token_;
  Action missing_page_;
};

}  // namespace mergebot::server
