#include "rest/pipeline.hpp"

#include <fmt/core.h>
#include <openssl/evp.h>
#include <spdlog/spdlog.h>

#include <algorithm>
#include <memory>
#include <optional>

#include "http/url.hpp"

namespace mergebot::rest {
namespace {

using namespace std::chrono_literals;

constexpr std::size_t cache_bytes = std::size_t{16} << 20U;
constexpr std::size_t bytes_of_bookkeeping = 384;
constexpr int most_attempts = 4;
constexpr int most_redirects = 5;
constexpr Duration first_pause = 200ms;
constexpr Duration patience = 45s;  // no retry starts later than this
constexpr Duration download_timeout = 10min;

/// A failure that an immediate second try may not meet. Credentials have their own retries, and throw plain
/// TransientErrors, so that the two do not multiply.
class Hiccup : public TransientError {
 public:
  using TransientError::TransientError;
};

/// Without the query, which in a download's URL is a secret.
std::string name_of_request(const http::Request& request) {
  const auto url = http::parse_url(request.target);
  const auto target = url ? url->target : std::string();
  return one_line(shorten(request.method + " " + target.substr(0, target.find('?')), 300));
}

bool is_redirect(int status) { return status == 301 || status == 302 || status == 307 || status == 308; }

std::string redirect_target(const http::Request& request, const Answer& answer) {
  const auto location = http::header(answer.headers, "Location");
  const auto target = location.empty() ? std::nullopt : http::resolve_url(request.target, location);
  const auto to = target ? http::parse_url(*target) : std::nullopt;
  if (!to) throw TransientError(fmt::format("{} redirected {} to no usable address", answer.forge, answer.request));
  if (const auto from = http::parse_url(request.target); from && from->scheme == "https" && to->scheme != "https") {
    throw TransientError(
        fmt::format("{} redirected {} from https to http, which is not followed", answer.forge, answer.request));
  }
  if (request.method != "GET" && !same_origin(request.target, *target)) {
    throw TransientError(
        fmt::format("{} redirected {} to another host; check the API's URL", answer.forge, answer.request));
  }
  return *target;
}

/// Throws unless the answer is a success, or an error that the API itself stands by.
void require_final(const Answer& answer, const Call& call, Instant now) {
  if (answer.ok()) return;
  if (answer.status >= 500 || answer.status == 408) {
    if (const auto later = answer.retry_after(now)) throw TransientError(answer.describe(), later);
    throw Hiccup(answer.describe());
  }
  const bool download_gone = call.sink && (answer.status == 404 || answer.status == 410);
  if (!answer.from_api && !download_gone) throw Hiccup(answer.describe());
  if (answer.status < 400) throw TransientError(answer.describe());
}

void require_json(const Answer& answer) {
  try {
    const json::Document parsed(*answer.body);
  } catch (const json::Malformed& error) {
    throw Hiccup(fmt::format("{}'s answer to {} is malformed: {}", answer.forge, answer.request, error.cause()));
  }
}

/// A page of a hundred PRs is nearly 2 MB. Of the first item that is too old, its time is enough to end the list.
std::shared_ptr<const std::string> without_older_items(const std::string& page, Instant since) {
  const json::Document document(page);
  Strings kept;
  for (const auto& item : document.root().items()) {
    const bool too_old = item["updated_at"].time() < since;
    kept.push_back(too_old ? fmt::format(R"({{"updated_at":{}}})", item["updated_at"].text()) : item.text());
    if (too_old) break;
  }
  return std::make_shared<const std::string>(fmt::format("[{}]", join(kept, ",")));
}

}  // namespace

std::string checked_root(std::string url, std::string_view what) {
  while (url.ends_with('/')) url.pop_back();
  if (!http::parse_url(url)) throw InputError(fmt::format("{} is not an http or https URL", what));
  return url;
}

std::string basic_authorization(std::string_view user, std::string_view password) {
  const auto pair = fmt::format("{}:{}", user, password);
  std::string text((pair.size() + 2) / 3 * 4 + 1, '\0');
  text.resize(EVP_EncodeBlock(reinterpret_cast<unsigned char*>(text.data()),
                              reinterpret_cast<const unsigned char*>(pair.data()), static_cast<int>(pair.size())));
  return "Basic " + text;
}

std::string path_segment(std::string_view text) {
  // Left as they are, these two would lead to another resource.
  if (text == "." || text == "..") return replace_all(text, ".", "%2E");
  return http::percent_encode(text);
}

bool same_origin(std::string_view left, std::string_view right) {
  const auto one = http::parse_url(left);
  const auto other = http::parse_url(right);
  return one && other && one->scheme == other->scheme && one->host == other->host && one->port == other->port;
}

Pipeline::Pipeline(const Dialect& dialect, std::string api_url, http::Client& client, Clock& clock)
    : dialect_(dialect), api_url_(std::move(api_url)), client_(client), clock_(clock), cache_(cache_bytes) {}

Answer Pipeline::send(const Call& call, Credential& credential, forge::Urgency urgency) {
  // A download that is tried again starts over, so what the sink has had is skipped.
  std::size_t delivered = 0;
  std::size_t received = 0;
  Call resumable = call;
  if (call.sink) {
    resumable.sink = [&](std::string_view piece) {
      const auto seen = std::min(piece.size(), delivered - received);
      received += piece.size();
      delivered = std::max(delivered, received);
      return seen == piece.size() || call.sink(piece.substr(seen));
    };
  }
  const auto started = clock_.now();
  auto pause = first_pause;
  for (int attempt = 1;; ++attempt, pause *= 2, received = 0) {
    try {
      return send_admitted(resumable, credential, urgency);
    } catch (const Hiccup& error) {
      if (!call.repeatable || attempt == most_attempts || clock_.now() - started > patience) {
        throw TransientError(error.what());
      }
    }
    clock_.sleep_for(pause);
  }
}

Answer Pipeline::send_admitted(const Call& call, Credential& credential, forge::Urgency urgency) {
  const auto admitted_at = clock_.now();
  credential.limits().admit(urgency, call.creates_content, admitted_at);
  // Or else the tries during a short outage would hold up comments for an hour.
  const auto give_back = [&] {
    if (call.creates_content) credential.limits().give_back(urgency, admitted_at);
  };
  try {
    auto answer = send_authorized(call, credential);
    if (!answer.ok()) give_back();
    return answer;
  } catch (...) {
    give_back();
    throw;
  }
}

Answer Pipeline::send_authorized(const Call& call, Credential& credential) {
  // Nothing was done in the name of a refused token, so any call can go again.
  for (bool replaced = false;;) {
    const auto token = credential.token();
    auto answer = send_conditional(call, token, credential.limits());
    if (answer.status != 401) {
      if (answer.ok()) credential.note_accepted(token);
      return answer;
    }
    if (credential.wait_for(token)) continue;
    if (std::exchange(replaced, true) || !credential.discard(token)) {
      throw TransientError(
          fmt::format("{} does not accept {}: {}", answer.forge, credential.description(), answer.describe()));
    }
  }
}

void Pipeline::note_sunset(const Answer& answer) {
  const auto date = one_line(shorten(http::header(answer.headers, "Sunset"), 100));
  if (date.empty() || !answer.from_api || sunsets_.find(date)) return;
  sunsets_.keep(date, std::make_shared<bool>(true));
  spdlog::warn("{} will stop serving the API that mergebot uses ({}) on {}. Upgrade mergebot before then", answer.forge,
               answer.request, date);
}

Answer Pipeline::send_conditional(const Call& call, const std::string& token, RateLimits& limits) {
  const auto url = call.target.starts_with('/') ? api_url_ + call.target : call.target;
  http::Request request{.method = call.method,
                        .target = url,
                        .headers = {{"User-Agent", "mergebot"}, {"Accept", std::string(dialect_.media_type)}},
                        .body = call.body};
  if (!dialect_.version.empty()) request.headers.emplace(dialect_.version_header, dialect_.version);
  if (!token.empty()) request.headers["Authorization"] = "Bearer " + token;
  if (!call.body.empty()) request.headers["Content-Type"] = "application/json";
  const bool cacheable = call.method == "GET" && !call.sink;
  auto cached = cacheable ? cache_.find(url) : nullptr;
  if (cached && cached->updated_since > call.updated_since) cached = nullptr;
  if (cached) request.headers["If-None-Match"] = cached->etag;

  auto answer = follow_redirects(std::move(request), call, limits);
  if (cached && answer.status == 304 && answer.from_api) {
    answer.status = 200;
    answer.body = cached->body;
    answer.unchanged = true;
    answer.headers.try_emplace("Link", cached->link);
    return answer;
  }
  require_final(answer, call, clock_.now());
  if (cacheable && answer.ok()) {
    require_json(answer);
    if (const std::string etag(http::header(answer.headers, "ETag")); !etag.empty() && answer.from_api) {
      const std::string link(http::header(answer.headers, "Link"));
      const auto body =
          call.updated_since == Instant{} ? answer.body : without_older_items(*answer.body, call.updated_since);
      cache_.keep(url, std::make_shared<Earlier>(Earlier{etag, link, body, call.updated_since}),
                  bytes_of_bookkeeping + 2 * url.size() + link.size() + body->capacity());
    }
  }
  return answer;
}

Answer Pipeline::follow_redirects(http::Request request, const Call& call, RateLimits& limits) {
  http::SendOptions options{.sink = call.sink};
  if (call.sink) options.timeout = download_timeout;
  Answer answer{.forge = dialect_.name, .request = name_of_request(request)};
  for (int redirects = 0; redirects <= most_redirects; ++redirects) {
    answer.from_api = answer.from_api && same_origin(request.target, api_url_);
    if (!answer.from_api) request.headers = {{"User-Agent", request.headers["User-Agent"]}};
    try {
      auto response = client_.send(request, options);
      response.body.shrink_to_fit();  // it may stay in the cache
      answer.status = response.status;
      answer.headers = std::move(response.headers);
      answer.body = std::make_shared<const std::string>(std::move(response.body));
    } catch (const http::NetworkError& error) {
      throw Hiccup(fmt::format("{} did not answer {}: {}", answer.forge, answer.request, error.what()));
    }
    // A 401 reports the allowance of anonymous callers, which is not ours.
    if (answer.from_api && answer.status != 401) limits.observe(answer, call.creates_content, clock_.now());
    note_sunset(answer);
    if (!is_redirect(answer.status)) return answer;
    request.target = redirect_target(request, answer);
  }
  throw TransientError(
      fmt::format("{} redirected {} more than {} times", answer.forge, answer.request, most_redirects));
}

}  // namespace mergebot::rest
