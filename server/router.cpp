#include "server/router.hpp"

#include <openssl/crypto.h>
#include <openssl/sha.h>
#include <spdlog/spdlog.h>
#include <nlohmann/json.hpp>

#include <optional>

#include "forge/forge.hpp"
#include "server/admin.hpp"

namespace mergebot::server {
namespace {

std::string sha256_of(std::string_view text) {
  std::string digest(SHA256_DIGEST_LENGTH, '\0');
  SHA256(reinterpret_cast<const unsigned char*>(text.data()), text.size(),
         reinterpret_cast<unsigned char*>(digest.data()));
  return digest;
}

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

http::Response current_error_response() {
  try {
    throw;
  } catch (const HttpError& error) {
    return error_response(error.status(), error.what());
  } catch (const MalformedJson& error) {
    return error_response(400, error.what());
  } catch (const NotFound& error) {
    return error_response(404, error.what());
  } catch (const engine::StaleVersion& error) {
    return error_response(412, error.what());
  } catch (const InputError& error) {
    return error_response(422, error.what());
  } catch (const forge::Refused& error) {
    return error_response(502, error.what());
  } catch (const TransientError& error) {
    return error_response(503, error.what());
  } catch (const std::exception& error) {
    spdlog::error("A request failed: {}", one_line(error.what()));
    return error_response(500, "internal error; the service's log has the cause");
  }
}

Action on(WorkerPool& pool, Answer answer) {
  return [&pool, work = std::move(answer)](Call call, const http::Respond& respond) {
    pool.post([work, respond, posted = std::move(call)] {
      try {
        respond(work(posted));
      } catch (const std::exception&) {
        respond(current_error_response());
      }
    });
  };
}

Router::Router(Routes routes, std::string_view admin_token)
    : routes_(std::move(routes)), token_digest_(sha256_of(admin_token)) {}

void Router::handle(http::Request request, const http::Respond& respond) const {
  auto target = http::parse_target(request.target);
  if (!target) return respond(error_response(400, "the path or query is not valid in a URL"));
  Strings& segments = target->segments;
  if (!segments.empty() && segments.back().empty()) segments.pop_back();
  if (!segments.empty() && segments.front() == "api" && !is_admin(request)) {
    return respond(with_header(error_response(401, "send the admin token as `Authorization: Bearer TOKEN`"),
                               "WWW-Authenticate", "Bearer"));
  }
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
  if (allowed.empty()) return respond(error_response(404, "there is no such route"));
  respond(with_header(error_response(405, "this route takes " + join(allowed, " or ")), "Allow", join(allowed, ", ")));
}

bool Router::is_admin(const http::Request& request) const {
  constexpr std::string_view scheme = "Bearer ";
  const std::string_view given = http::header(request.headers, "Authorization");
  if (!equals_ignoring_case(given.substr(0, scheme.size()), scheme)) return false;
  // Digests have one length, so the time taken tells nothing of the token's either.
  const std::string digest = sha256_of(trim(given.substr(scheme.size())));
  return CRYPTO_memcmp(digest.data(), token_digest_.data(), digest.size()) == 0;
}

}  // namespace mergebot::server
