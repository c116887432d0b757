#pragma once

#include <string>
#include <string_view>
#include <utility>

#include "base/cache.hpp"
#include "base/clock.hpp"
#include "forge/forge.hpp"
#include "http/client.hpp"
#include "rest/answer.hpp"
#include "rest/dialect.hpp"
#include "rest/rate_limits.hpp"

namespace mergebot::rest {

/// Somebody in whose name requests are made, with an allowance of their own.
class Credential {
 public:
  explicit Credential(std::string description) : description_(std::move(description)) {}
  virtual ~Credential() = default;

  /// Empty for nobody.
  [[nodiscard]] virtual std::string token() = 0;
  /// Called when the forge has refused a token. True if token() can come up with another.
  virtual bool discard(const std::string& /*refused*/) { return false; }
  /// Called before that. If the token is too new for the refusal to count, waits a moment and returns true.
  virtual bool wait_for(const std::string& /*refused*/) { return false; }
  virtual void note_accepted(const std::string& /*token*/) {}

  [[nodiscard]] const std::string& description() const { return description_; }
  [[nodiscard]] RateLimits& limits() { return limits_; }

 private:
  std::string description_;
  RateLimits limits_;
};

/// A bot account's token, or none.
class FixedToken final : public Credential {
 public:
  FixedToken(std::string name, std::string secret) : Credential(std::move(name)), token_(std::move(secret)) {}
  [[nodiscard]] std::string token() override { return token_; }

 private:
  std::string token_;
};

struct Call {
  std::string method = "GET";
  std::string target;  // an encoded path below the API's root, or a URL on the API's origin
  std::string body;
  bool repeatable = true;        // doing it twice is the same as doing it once
  bool creates_content = false;  // text that people see, of which a forge may take only so much
  forge::Sink sink;              // for a download
  /// For a list with the latest `updated_at` first, of which nothing older is read. The cache keeps only what is.
  Instant updated_since;
};

/// Without a final slash. Throws InputError, naming `what`, unless it is an http or https URL.
[[nodiscard]] std::string checked_root(std::string url, std::string_view what);
/// The Authorization header with which git signs in.
[[nodiscard]] std::string basic_authorization(std::string_view user, std::string_view password);
/// Encodes one parameter of a path.
[[nodiscard]] std::string path_segment(std::string_view text);
[[nodiscard]] bool same_origin(std::string_view left, std::string_view right);

/// The steps that every request takes: limits, credentials, ETag, redirects and quick retries.
class Pipeline {
 public:
  Pipeline(const Dialect& dialect, std::string api_url, http::Client& client, Clock& clock);

  /// Gives a success, or a 4xx that is the forge's last word. All else is a TransientError.
  [[nodiscard]] Answer send(const Call& call, Credential& credential, forge::Urgency urgency);

  [[nodiscard]] const Dialect& dialect() const { return dialect_; }
  [[nodiscard]] const std::string& api_url() const { return api_url_; }

 private:
  /// An answer to be used again only once the forge has said that it still holds.
  struct Earlier {
    std::string etag;
    std::string link;  // a 304 need not repeat it
    std::shared_ptr<const std::string> body;
    Instant updated_since;
  };

  [[nodiscard]] Answer send_admitted(const Call& call, Credential& credential, forge::Urgency urgency);
  [[nodiscard]] Answer send_authorized(const Call& call, Credential& credential);
  [[nodiscard]] Answer send_conditional(const Call& call, const std::string& token, RateLimits& limits);
  [[nodiscard]] Answer follow_redirects(http::Request request, const Call& call, RateLimits& limits);

  void note_sunset(const Answer& answer);

  const Dialect& dialect_;
  std::string api_url_;
  http::Client& client_;
  Clock& clock_;
  Cache<std::string, bool> sunsets_{100};  // the dates that have been logged
  Cache<std::string, Earlier> cache_;      // by URL, weighed in bytes
};

}  // namespace mergebot::rest
