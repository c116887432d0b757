#include "server/router.hpp"

#include <spdlog/spdlog.h>
#include <nlohmann/json.hpp>

#include <optional>

#include "forge/forge.hpp"
#include "server/admin.hpp"

namespace mergebot::server {
namespace {

std::optional<std::map<std::string, std::string>> match_path(std::string_view pattern, const Strings& segments) {
  std::map<std::string, std::string> values;
  for (const std::string& segment : segments) {
    if (pattern.size() < 2) return std::nullopt;
    const std::string_view part = pattern.substr(1, pattern.find('/', 1) - 1);
    pattern.remove_prefix(part.size() + 1);
    if (part.starts_with('{')) {
      values.emplace(part.substr(1, part.size() - 2), segment);
    } else if (part != segment) {
      return std::nullopt;
    }
  }
  if (pattern.size() > 1) return std::nullopt;
  return values;
}

http::Response with_header(http::Response response, const std::string& name, std::string value) {
  response.headers[name] = std::move(value);
  return response;
}

}  // namespace

http::Response json_response(const Json& body, int status) {
  return {status,
          {{"Content-Type", "application/json"}, {"Cache-Control", "no-store"}, {"X-Content-Type-Options", "nosniff"}},
          to_text(body)};
}

http::Response error_response(int status, std::string_view message) {
  return json_response({{"error", message}}, status);
}

Failure current_failure() {
  try {
    throw;
  } catch (const HttpError& error) {
    return {error.status(), error.what()};
  } catch (const MalformedJson& error) {
    return {400, error.what()};
  } catch (const NotFound& error) {
    return {404, error.what()};
  } catch (const engine::StaleVersion& error) {
    return {412, error.what()};
  } catch (const InputError& error) {
    return {422, error.what()};
  } catch (const forge::Refused& error) {
    return {502, error.what()};
  } catch (const TransientError& error) {
    return {503, error.what()};
  } catch (const std::exception& error) {
    spdlog::error("A request failed: {}", one_line(error.what()));
    return {500, "internal error; the service's log has the cause"};
  }
}

http::Response current_error_response() {
  const Failure failure = current_failure();
  return error_response(failure.status, failure.message);
}

Action on(WorkerPool& pool, Answer answer) {
  return [&pool, work = std::move(answer)](Call call, const http::Respond& respond) {
    post(pool, [work, respond, posted = std::move(call)] {
      try {
        respond(work(posted));
      } catch (const std::exception&) {
        respond(current_error_response());
      }
    });
  };
}

Router::Router(Routes routes, AdminToken& admin_token, Action missing_page)
    : routes_(std::move(routes)), admin_token_(admin_token), missing_page_(std::move(missing_page)) {}

void Router::handle(http::Request request, const http::Respond& respond) const {
  auto target = http::parse_target(request.target);
  if (!target) return respond(error_response(400, "the path or query is not valid in a URL"));
  Strings& segments = target->segments;
  if (!segments.empty() && segments.back().empty()) segments.pop_back();
  const bool is_api = !segments.empty() && segments.front() == "api";
  if (auto refusal = is_api ? refusal_of_token(request) : std::nullopt) return respond(std::move(*refusal));
  const std::string method = request.method == "HEAD" ? "GET" : request.method;
  Strings allowed;
  for (const Route& route : routes_) {
    auto values = match_path(route.pattern, segments);
    if (!values) continue;
    if (route.method != method) {
      allowed.push_back(route.method);
      continue;
    }
    try {
      return route.action({std::move(request), std::move(*values), std::move(target->query)}, respond);
    } catch (const std::exception&) {
      return respond(current_error_response());
    }
  }
  if (allowed.empty() && !is_api && method == "GET" && missing_page_)
    return missing_page_({std::move(request)}, respond);
  if (allowed.empty()) return respond(error_response(404, "there is no such route"));
  respond(with_header(error_response(405, "this route takes " + join(allowed, " or ")), "Allow", join(allowed, ", ")));
}

std::optional<http::Response> Router::refusal_of_token(const http::Request& request) const {
  constexpr std::string_view scheme = "Bearer ";
  const std::string_view given = http::header(request.headers, "Authorization");
  const bool is_bearer = equals_ignoring_case(given.substr(0, scheme.size()), scheme);
  const auto verdict = admin_token_.check(is_bearer ? trim(given.substr(scheme.size())) : "", request.peer);
  if (verdict == AdminToken::Verdict::right) return std::nullopt;
  if (verdict == AdminToken::Verdict::too_many_tries) {
    return with_header(error_response(429, "too many wrong tokens; wait a few seconds and try again"), "Retry-After",
                       std::to_string(AdminToken::pause.count()));
  }
  return with_header(error_response(401, "send the admin token as `Authorization: Bearer TOKEN`"), "WWW-Authenticate",
                     "Bearer");
}

}  // namespace mergebot::server
