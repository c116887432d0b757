#pragma once

#include <chrono>
#include <string>
#include <utility>

#include "http/client.hpp"

/// Sockets are made here rather than by Asio, which cannot create them close-on-exec; git must not inherit one.
namespace mergebot::http {

class Descriptor {
 public:
  explicit Descriptor(int number = -1) : number_(number) {}
  ~Descriptor();
  Descriptor(Descriptor&& other) noexcept : number_(other.release()) {}
  Descriptor& operator=(Descriptor&& other) noexcept {
    std::swap(number_, other.number_);
    return *this;
  }

  [[nodiscard]] int get() const { return number_; }
  [[nodiscard]] int release() { return std::exchange(number_, -1); }
  explicit operator bool() const { return number_ >= 0; }

 private:
  int number_;
};

/// Once raised, it ends every wait that watches it.
class StopSignal {
 public:
  StopSignal();
  void raise();
  [[nodiscard]] int descriptor() const { return event_.get(); }

 private:
  Descriptor event_;
};

/// The deadline passed or the client was shut down, so another connection would not help.
class Interrupted : public NetworkError {
 public:
  using NetworkError::NetworkError;
};

/// How long a blocking call may wait.
class Deadline {
 public:
  Deadline(Duration timeout, const StopSignal& stop);

  /// Throws Interrupted if the time is up or the signal is raised.
  void check() const;
  /// Waits for poll(2) events. False if `patience` ran out first; throws as `check` does.
  bool wait(int descriptor, short events, Duration patience = Duration::max()) const;

 private:
  Duration timeout_;
  std::chrono::steady_clock::time_point end_;
  const StopSignal& stop_;
};

// These give non-blocking sockets.

/// Tries each address of `host`. Throws NetworkError.
[[nodiscard]] Descriptor connect_to(const std::string& host, int port, const Deadline& deadline);

struct Listener {
  Descriptor socket;
  bool ipv6 = false;
};

/// Throws InputError.
[[nodiscard]] Listener listen_on(const std::string& host, int port);

/// Empty, with errno set, if no connection could be taken.
[[nodiscard]] Descriptor accept_from(int listener);

[[nodiscard]] std::string describe_errno(int number);

}  // namespace mergebot::http
