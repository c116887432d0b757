#pragma once

#include <atomic>
#include <cstdint>
#include <exception>
#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <utility>

#include "github/dialect.hpp"
#include "github/jwt.hpp"

namespace mergebot::github {

/// GitHub issues no token for the installation, because it no longer exists.
class InstallationGone : public forge::Refused {
 public:
  using forge::Refused::Refused;
};

class InstallationToken final : public Credential {
 public:
  InstallationToken(std::int64_t installation, Credential& app, Pipeline& pipeline, Clock& clock);

  /// Renews it well before it expires. Threads that ask during a renewal share its outcome.
  [[nodiscard]] std::string token() override;
  bool discard(const std::string& refused) override;

 private:
  void renew();

  std::int64_t installation_;
  Credential& app_;
  Pipeline& pipeline_;
  Clock& clock_;

  std::mutex mutex_;
  std::string token_;
  Instant renew_at_;
  Instant expires_at_;
  std::atomic<std::uint64_t> renewals_ = 0;  // finished ones, good or bad
  std::exception_ptr failure_;               // of the last one
};

/// The App itself, which can do little but get tokens for its installations.
class App final : public Credential {
 public:
  App(const std::string& id, const std::string& private_key, Pipeline& pipeline, Clock& clock);

  [[nodiscard]] std::string token() override { return signer_.token_at(clock_.now()); }
  [[nodiscard]] Credential& installation(std::int64_t id);
  [[nodiscard]] std::vector<forge::Allowance> allowances();

 private:
  JwtSigner signer_;
  Pipeline& pipeline_;
  Clock& clock_;
  std::mutex mutex_;
  std::map<std::int64_t, InstallationToken> installations_;
};

}  // namespace mergebot::github
