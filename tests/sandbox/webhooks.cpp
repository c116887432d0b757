#include "sandbox/webhooks.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <random>
#include <utility>

#include "http/url.hpp"
#include "sandbox/crypto.hpp"

namespace mergebot::sandbox {

void Webhooks::aim_at(WebhookTarget target) {
  const std::scoped_lock lock(mutex_);
  target_ = std::move(target);
}

void Webhooks::enqueue(const std::string& event, std::string payload) {
  const std::scoped_lock lock(mutex_);
  queue_.push_back({fmt::format("00000000-0000-4000-8000-{:012}", ++count_), event, std::move(payload)});
}

std::vector<Delivery> Webhooks::take() {
  const std::scoped_lock lock(mutex_);
  return std::exchange(queue_, {});
}

void Webhooks::duplicate() {
  const std::scoped_lock lock(mutex_);
  const auto copies = queue_;
  queue_.insert(queue_.end(), copies.begin(), copies.end());
}

void Webhooks::reverse() {
  const std::scoped_lock lock(mutex_);
  std::reverse(queue_.begin(), queue_.end());
}

void Webhooks::shuffle(unsigned seed) {
  const std::scoped_lock lock(mutex_);
  std::shuffle(queue_.begin(), queue_.end(), std::mt19937(seed));
}

int Webhooks::send(const Delivery& delivery) {
  std::unique_lock lock(mutex_);
  const WebhookTarget target = target_;
  lock.unlock();

  http::Request request{.method = "POST", .target = target.url};
  request.body = target.form_encoded ? "payload=" + replace_all(http::percent_encode(delivery.payload), "%20", "+")
                                     : delivery.payload;
  request.headers = {{"Content-Type", target.form_encoded ? "application/x-www-form-urlencoded" : "application/json"},
                     {"User-Agent", "GitHub-Hookshot/sandbox"},
                     {"X-GitHub-Event", delivery.event},
                     {"X-GitHub-Delivery", delivery.id},
                     {"X-Hub-Signature-256", "sha256=" + hmac_sha256(target.secret, request.body)}};
  int status = 0;
  std::string answer;
  try {
    const auto response = client_->send(request, {});
    status = response.status;
    answer = fmt::format("{} {}", status, response.body);
  } catch (const http::NetworkError& error) {
    answer = error.what();
  }
  lock.lock();
  if (status / 100 != 2) failures_.push_back(delivery.event + ": " + answer);
  return status;
}

std::size_t Webhooks::deliver() {
  const auto deliveries = take();
  for (const auto& delivery : deliveries) send(delivery);
  return deliveries.size();
}

void Webhooks::forget_failures() {
  const std::lock_guard lock(mutex_);
  failures_.clear();
}

Strings Webhooks::failures() const {
  const std::scoped_lock lock(mutex_);
  return failures_;
}

}  // namespace mergebot::sandbox
