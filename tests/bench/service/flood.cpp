#include "bench/service/flood.hpp"

#include <fmt/core.h>
#include <poll.h>

#include <deque>
#include <random>

#include "bench/service/connection.hpp"
#include "bench/service/measures.hpp"
#include "sandbox/crypto.hpp"

namespace mergebot::bench {

std::string signed_start(const Receiver& receiver, const Payload& payload) {
  // GitHub's ids come in no order, which is the harder case for an index.
  thread_local std::mt19937 random(std::random_device{}());
  const std::string body = payload.start + *payload.rest;
  return fmt::format(
      "POST {} HTTP/1.1\r\nHost: 127.0.0.1\r\nUser-Agent: GitHub-Hookshot/bench\r\nContent-Type: application/json\r\n"
      "Content-Length: {}\r\nX-GitHub-Event: check_run\r\nX-GitHub-Delivery: {:08x}-0000-4000-8000-0000{:08x}\r\n"
      "X-Hub-Signature-256: sha256={}\r\n\r\n{}",
      receiver.path, body.size(), random(), random(), sandbox::hmac_sha256(receiver.secret, body), payload.start);
}

Flood::Flood(const Receiver& receiver, const std::vector<Payload>& payloads) : port_(receiver.port) {
  for (const auto& payload : payloads) requests_.push_back({signed_start(receiver, payload), payload.rest});
}

void Flood::send() const {
  constexpr std::size_t connection_count = 64;
  constexpr int patience_ms = 30'000;
  auto next = requests_.begin();
  const auto send_next = [&](const Connection& connection) {
    if (next == requests_.end()) return;
    require(connection.send(next->start, *next->rest), "the connection stays open");
    ++next;
  };

  std::deque<Connection> connections;
  std::vector<pollfd> watched;
  while (connections.size() < connection_count) {
    watched.push_back({.fd = connections.emplace_back(port_).descriptor(), .events = POLLIN});
    send_next(connections.back());
  }
  for (std::size_t answered = 0; answered < requests_.size();) {
    require(poll(watched.data(), watched.size(), patience_ms) > 0, "deliveries are answered");
    for (std::size_t i = 0; i < watched.size(); ++i) {
      const auto status = watched[i].revents != 0 ? connections[i].receive() : std::nullopt;
      if (!status) continue;
      if (*status / 100 != 2) throw std::runtime_error(fmt::format("a delivery was answered with {}", *status));
      ++answered;
      send_next(connections[i]);
    }
  }
}

}  // namespace mergebot::bench
