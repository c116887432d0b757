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

constexpr Duration pause_for_new_token = std::chrono::seconds(1);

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
  bool wait_for(const std::string& refused) override;
  void note_accepted(const std::string& token) override;

  /// A new token takes some seconds to be known in all of GitHub, and another would be as new.
  struct Standing {
    bool brand_new = false;  // worth waiting for on the spot
    bool recent = false;     // worth coming back for
    bool granted = false;    // it has done something that a stranger could not
  };
  [[nodiscard]] Standing standing();
  void note_granted(const std::string& token);

 private:
  void renew();

  std::int64_t installation_;
  Credential& app_;
  Pipeline& pipeline_;
  Clock& clock_;

  std::mutex mutex_;
  std::string token_;
  Instant issued_at_;
  bool accepted_ = false;
  bool granted_ = false;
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
  [[nodiscard]] InstallationToken& installation(std::int64_t id);
  [[nodiscard]] std::vector<forge::Allowance> allowances();

 private:
  JwtSigner signer_;
  Pipeline& pipeline_;
  Clock& clock_;
  std::mutex mutex_;
  std::map<std::int64_t, InstallationToken> installations_;
};

}  // namespace mergebot::github
