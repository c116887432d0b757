#include "github/credentials.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace mergebot::github {
namespace {

// Long enough for a slow fetch to finish with the token that it started with.
constexpr Duration renewal_margin = std::chrono::minutes(10);
constexpr Duration pause_between_early_renewals = std::chrono::seconds(30);
constexpr Duration time_as_brand_new = std::chrono::seconds(5);
constexpr Duration time_as_recent = std::chrono::seconds(45);
constexpr Duration shortest_token_life = std::chrono::seconds(1);

}  // namespace

InstallationToken::InstallationToken(std::int64_t installation, Credential& app, Pipeline& pipeline, Clock& clock)
    : Credential(fmt::format("the token of the App's installation {}", installation)),
      installation_(installation),
      app_(app),
      pipeline_(pipeline),
      clock_(clock) {}

std::string InstallationToken::token() {
  const auto renewals_before = renewals_.load();
  const std::lock_guard lock(mutex_);
  if (!token_.empty() && clock_.now() < renew_at_) return token_;
  if (failure_ && renewals_ != renewals_before) std::rethrow_exception(failure_);
  failure_ = nullptr;
  try {
    renew();
  } catch (const TransientError& error) {
    if (!token_.empty() && clock_.now() < expires_at_) {
      renew_at_ = std::min(expires_at_, clock_.now() + pause_between_early_renewals);
    } else {
      failure_ = std::make_exception_ptr(TransientError(error.what(), error.retry_at()));
    }
  }
  ++renewals_;
  if (failure_) std::rethrow_exception(failure_);
  return token_;
}

bool InstallationToken::discard(const std::string& refused) {
  const std::lock_guard lock(mutex_);
  // Another thread may have replaced it already.
  if (token_ != refused) return true;
  if (!accepted_ && clock_.now() - issued_at_ < time_as_recent) return false;
  token_.clear();
  return true;
}

bool InstallationToken::wait_for(const std::string& refused) {
  std::unique_lock lock(mutex_);
  if (token_ != refused || accepted_ || clock_.now() - issued_at_ >= time_as_brand_new) return false;
  lock.unlock();
  clock_.sleep_for(pause_for_new_token);
  return true;
}

void InstallationToken::note_accepted(const std::string& token) {
  const std::lock_guard lock(mutex_);
  accepted_ = accepted_ || token == token_;
}

InstallationToken::Standing InstallationToken::standing() {
  const std::lock_guard lock(mutex_);
  const auto age = clock_.now() - issued_at_;
  return {.brand_new = age < time_as_brand_new, .recent = age < time_as_recent, .granted = granted_};
}

void InstallationToken::note_granted(const std::string& token) {
  const std::lock_guard lock(mutex_);
  granted_ = granted_ || token == token_;
}

void InstallationToken::renew() {
  const auto answer =
      pipeline_.send({.method = "POST", .target = fmt::format("/app/installations/{}/access_tokens", installation_)},
                     app_, forge::Urgency::landing);
  if (answer.status == 404) throw InstallationGone(forge::Cause::not_found, answer.describe());
  // Such as a suspension, which its owner can lift.
  if (!answer.ok()) throw TransientError(fmt::format("cannot get {}: {}", description(), answer.describe()));
  const auto issued = answer.document();
  auto secret = issued["token"].string();
  if (secret.empty() || secret != one_line(secret)) issued["token"].reject("a token");
  const auto now = clock_.now();
  const auto life = std::max(answer.on_our_clock(issued["expires_at"].time(), now) - now, shortest_token_life);
  token_ = std::move(secret);
  issued_at_ = now;
  accepted_ = granted_ = false;
  expires_at_ = now + life;
  renew_at_ = expires_at_ - std::min(renewal_margin, life / 2);
}

App::App(const std::string& id, const std::string& private_key, Pipeline& pipeline, Clock& clock)
    : Credential(fmt::format("the App's id ({}) and private key, or this machine's clock is wrong", one_line(id))),
      signer_(id, private_key),
      pipeline_(pipeline),
      clock_(clock) {}

std::vector<forge::Allowance> App::allowances() {
  const std::lock_guard lock(mutex_);
  std::vector<forge::Allowance> known;
  for (auto& [id, credential] : installations_) {
    if (const auto left = credential.limits().allowance(clock_.now()))
      known.push_back({id, left->remaining, left->limit});
  }
  return known;
}

InstallationToken& App::installation(std::int64_t id) {
  const std::lock_guard lock(mutex_);
  return installations_.try_emplace(id, id, *this, pipeline_, clock_).first->second;
}

}  // namespace mergebot::github
