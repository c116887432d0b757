#pragma once

#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "http/client.hpp"

namespace mergebot::sandbox {

struct Delivery {
  std::string id;
  std::string event;
  std::string payload;
};

struct WebhookTarget {
  std::string url;
  std::string secret;
  bool form_encoded = false;
};

/// Events wait here until somebody delivers them, so a test decides what arrives, when and how often.
class Webhooks {
 public:
  void aim_at(WebhookTarget target);
  void enqueue(const std::string& event, std::string payload);

  /// Empties the queue. What is not sent afterwards is lost.
  std::vector<Delivery> take();
  void drop() { take(); }
  /// Queues each waiting delivery a second time, under the same id.
  void duplicate();
  void reverse();
  void shuffle(unsigned seed);

  /// The receiver's status, or 0 if it did not answer. As on GitHub, nothing is sent again by itself.
  int send(const Delivery& delivery);
  /// Sends what is waiting now, in order, and returns how many that was.
  std::size_t deliver();
  /// "event: status" for each delivery that got anything but a 2xx.
  [[nodiscard]] Strings failures() const;
  void forget_failures();

 private:
  mutable std::mutex mutex_;
  WebhookTarget target_;
  std::vector<Delivery> queue_;
  Strings failures_;
  int count_ = 0;
  std::unique_ptr<http::Client> client_ = http::make_client({});
};

}  // namespace mergebot::sandbox
