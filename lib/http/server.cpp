#include "http/server.hpp"

#include <utility>  // Asio 1.81 needs it first

#include <spdlog/spdlog.h>
#include <boost/asio/executor_work_guard.hpp>
#include <boost/asio/post.hpp>
#include <boost/asio/steady_timer.hpp>

#include <algorithm>
#include <cerrno>
#include <future>
#include <mutex>
#include <vector>

#include <system_error>
#include "http/session.hpp"
#include "http/socket.hpp"

namespace mergebot::http {

namespace asio = boost::asio;

class Server::Impl {
 public:
  Impl(const ServerOptions& options, Handler handler)
      : state_{options, std::move(handler)},
        workers_(std::max(options.threads, 1)),
        acceptor_(workers_.front().loop->context),
        pause_(workers_.front().loop->context) {
    Listener listener = listen_on(options.host, options.port);
    if (listener.ipv6) protocol_ = asio::ip::tcp::v6();
    acceptor_.assign(protocol_, listener.socket.release());
    port_ = acceptor_.local_endpoint().port();
    asio::post(acceptor_.get_executor(), [this] { accept(); });
    for (Worker& worker : workers_) {
      worker.thread = std::async(std::launch::async, [loop = worker.loop] { run(*loop); });
    }
  }

  [[nodiscard]] int port() const { return port_; }

  void stop(Duration grace) {
    const std::scoped_lock lock(stop_mutex_);
    if (state_.stopping.exchange(true)) return;
    const auto end = std::chrono::steady_clock::now() + grace;
    std::promise<void> not_accepting;
    asio::post(acceptor_.get_executor(), [&] {
      acceptor_.close();
      pause_.cancel();
      not_accepting.set_value();
    });
    not_accepting.get_future().wait();
    tell_sessions(&Session::close_if_idle);
    for (Worker& worker : workers_) worker.keep_running.reset();
    for (const Worker& worker : workers_) worker.thread.wait_until(end);
    tell_sessions(&Session::close);
    for (const Worker& worker : workers_) worker.thread.wait();
  }

 private:
  struct Worker {
    std::shared_ptr<Loop> loop = std::make_shared<Loop>();
    std::future<void> thread;
    asio::executor_work_guard<asio::io_context::executor_type> keep_running{loop->context.get_executor()};
  };

  static void run(Loop& loop) {
    while (!loop.context.stopped()) {
      try {
        loop.context.run();
      } catch (const std::exception& error) {
        spdlog::error("The HTTP server dropped a connection: {}", one_line(error.what()));
      }
    }
  }

  void tell_sessions(void (Session::*action)()) {
    for (const Worker& worker : workers_) {
      asio::post(worker.loop->context, [loop = worker.loop.get(), action] {
        for (Session* session : loop->sessions) (session->*action)();
      });
    }
  }

  void accept() {
    if (!acceptor_.is_open()) return;
    const auto again = [this](const boost::system::error_code&) { accept(); };
    while (state_.connections < state_.options.max_connections) {
      Descriptor socket = accept_from(acceptor_.native_handle());
      if (socket) {
        accept_failing_ = false;
        hand_over(std::move(socket));
      } else if (const int failure = errno; failure == EAGAIN) {
        acceptor_.async_wait(asio::socket_base::wait_read, again);
        return;
      } else if (failure != ECONNABORTED && failure != EINTR) {
        if (!std::exchange(accept_failing_, true))
          spdlog::warn("Cannot accept connections: {}", std::generic_category().message(failure));
        break;
      }
    }
    // Out of places or of file descriptors. New connections wait in the backlog meanwhile.
    pause_.expires_after(std::chrono::milliseconds(20));
    pause_.async_wait(again);
  }

  void hand_over(Descriptor accepted) {
    const auto& loop = workers_[next_worker_++ % workers_.size()].loop;
    ++state_.connections;
    asio::post(loop->context, [this, &loop, descriptor = std::move(accepted)]() mutable {
      asio::ip::tcp::socket socket(loop->context);
      boost::system::error_code error;
      socket.assign(protocol_, descriptor.get(), error);
      if (error) {
        --state_.connections;
        return;
      }
      std::ignore = descriptor.release();
      start_session(std::move(socket), state_, loop);
    });
  }

  ServerState state_;
  std::vector<Worker> workers_;
  asio::ip::tcp protocol_ = asio::ip::tcp::v4();
  asio::ip::tcp::acceptor acceptor_;
  asio::steady_timer pause_;
  int port_ = 0;
  std::size_t next_worker_ = 0;
  bool accept_failing_ = false;
  std::mutex stop_mutex_;
};

Server::Server(const ServerOptions& options, Handler handler)
    : impl_(std::make_unique<Impl>(options, std::move(handler))) {}

Server::~Server() { impl_->stop(Duration::zero()); }

int Server::port() const { return impl_->port(); }

void Server::stop(Duration grace) { impl_->stop(grace); }

}  // namespace mergebot::http
