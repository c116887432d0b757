#include "server/router.hpp"

#include <spdlog/spdlog.h>
#include <nlohmann/json.hpp>

#include <optional>

#include "forge/forge.hpp"
#include "policy/names.hpp"
#include "server/admin.hpp"
#include "server/tokens.hpp"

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

bool is_for_api(const http::Target& target) { return !target.segments.empty() && target.segments.front() == "api"; }

std::string_view bearer_of(const http::Request& request) {
  constexpr std::string_view scheme = "Bearer ";
  const std::string_view given = http::header(request.headers, "Authorization");
  return equals_ignoring_case(given.substr(0, scheme.size()), scheme) ? trim(given.substr(scheme.size())) : "";
}

void let_in(const store::Token& token, const Route& route, Call& call) {
  const auto scope = route.scope.value_or(route.method == "GET" ? store::Scope::read : store::Scope::write);
  std::string subject = call.path.contains("owner") ? call.path.at("owner") : "";
  if (call.path.contains("name")) subject += "/" + call.path.at("name");
  if (const auto why = why_token_falls_short(token, scope, subject)) throw HttpError(403, *why);
  call.caller = "token:" + token.name;
}

}  // namespace

std::string subject_of(const Call& call) {
  const auto& owner = call.path.at("owner");
  const auto repository = owner + "/" + (call.path.contains("name") ? call.path.at("name") : ".github");
  policy::check_repository_name(repository);
  return call.path.contains("name") ? repository : owner;
}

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
  } catch (const policy::StaleVersion& error) {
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

Router::Router(Routes routes, AdminToken& admin_token, Action missing_page, std::optional<NamedTokens> named_tokens)
    : routes_(std::move(routes)),
      admin_token_(admin_token),
      missing_page_(std::move(missing_page)),
      named_tokens_(std::move(named_tokens)) {}

void Router::handle(http::Request request, const http::Respond& respond) const {
  auto target = http::parse_target(request.target);
  if (!target) return respond(error_response(400, "the path or query is not valid in a URL"));
  if (!target->segments.empty() && target->segments.back().empty()) target->segments.pop_back();
  if (!named_tokens_ || !is_for_api(*target) || !bearer_of(request).starts_with(token_prefix)) {
    return admit(std::move(request), std::move(*target), std::nullopt, respond);
  }
  post(named_tokens_->pool, [this, respond, posted = std::move(request), parsed = std::move(*target)]() mutable {
    std::optional<store::Token> named;
    try {
      named = find_token(named_tokens_->store, bearer_of(posted));
    } catch (const std::exception&) {
      return respond(current_error_response());
    }
    admit(std::move(posted), std::move(parsed), named, respond);
  });
}

void Router::admit(http::Request request, http::Target target, const std::optional<store::Token>& named,
                   const http::Respond& respond) const {
  const bool is_api = is_for_api(target);
  if (auto refusal = is_api && !named ? refusal_of_token(request) : std::nullopt) return respond(std::move(*refusal));
  const std::string method = request.method == "HEAD" ? "GET" : request.method;
  Strings allowed;
  for (const Route& route : routes_) {
    auto values = match_path(route.pattern, target.segments);
    if (!values) continue;
    if (route.method != method) {
      allowed.push_back(route.method);
      continue;
    }
    try {
      Call call{std::move(request), std::move(*values), std::move(target.query)};
      if (named) let_in(*named, route, call);
      return route.action(std::move(call), respond);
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
  const auto verdict = admin_token_.check(bearer_of(request), request.peer);
  if (verdict == AdminToken::Verdict::right) return std::nullopt;
  if (verdict == AdminToken::Verdict::too_many_tries) {
    return with_header(error_response(429, "too many wrong tokens; wait a few seconds and try again"), "Retry-After",
                       std::to_string(AdminToken::pause.count()));
  }
  return with_header(
      error_response(401, "send the admin token, or a named one that is not revoked, as `Authorization: Bearer TOKEN`"),
      "WWW-Authenticate", "Bearer");
}

}  // namespace mergebot::server
