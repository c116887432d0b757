#pragma once

#include <memory>
#include <string>
#include <vector>

namespace mergebot::bench {

/// A JSON body in two pieces, so that thousands can share the long one.
struct Payload {
  std::string start;
  std::shared_ptr<const std::string> rest;
};

struct Receiver {
  int port = 0;
  std::string path;
  std::string secret;
};

/// The HTTP head of a signed `check_run` delivery with a new id, and the start of its body.
[[nodiscard]] std::string signed_start(const Receiver& receiver, const Payload& payload);

/// Deliveries that are signed beforehand, so that sending them costs little.
class Flood {
 public:
  Flood(const Receiver& receiver, const std::vector<Payload>& payloads);
  /// In order, over 64 connections that each wait for their answer. Throws unless every answer is a 2xx.
  void send() const;

 private:
  int port_;
  std::vector<Payload> requests_;
};

}  // namespace mergebot::bench
