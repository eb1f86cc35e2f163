#include "outside/server.hpp"

#include <poll.h>
#include <sys/socket.h>

#include "core/parallel.hpp"
#include "core/stopwatch.hpp"
#include "system/raw_bytes.hpp"

namespace epitome::experiments {

bool Channel::wait_for(short event) const {
    constexpr int milliseconds_between_checks = 10;
    pollfd wanted{socket_, event, 0};
    while (poll(&wanted, 1, should_wait_ ? milliseconds_between_checks : -1) <= 0) {
        if (should_wait_ && !should_wait_()) {
            return false;
        }
    }
    return true;
}

bool Channel::send(std::string_view message) const {
    // The start goes with the length, so that a short message wakes the receiver only once.
    constexpr std::size_t bytes_with_length = 1 << 16;
    std::string start;
    put<std::uint64_t>(start, message.size());
    start += message.substr(0, bytes_with_length);
    for (auto rest :
         {std::string_view(start), message.substr(start.size() - sizeof(std::uint64_t))}) {
        while (!rest.empty()) {
            auto const sent =
                ::send(socket_, rest.data(), rest.size(), MSG_NOSIGNAL | MSG_DONTWAIT);
            if (sent >= 0) {
                rest.remove_prefix(static_cast<std::size_t>(sent));
            } else if (errno != EAGAIN || !wait_for(POLLOUT)) {
                return false;
            }
        }
    }
    return true;
}

bool Channel::receive_into(std::span<char> bytes) const {
    while (!bytes.empty()) {
        auto const received = recv(socket_, bytes.data(), bytes.size(), MSG_DONTWAIT);
        if (received > 0) {
            bytes = bytes.subspan(static_cast<std::size_t>(received));
        } else if (received == 0 || errno != EAGAIN || !wait_for(POLLIN)) {
            return false;
        }
    }
    return true;
}

std::optional<std::string> Channel::receive() const {
    std::string bytes(sizeof(std::uint64_t), '\0');
    if (!wait_for(POLLIN) || !receive_into(bytes)) {
        return std::nullopt;
    }
    bytes.resize(ByteReader(bytes).take<std::uint64_t>());
    return receive_into(bytes) ? std::optional(std::move(bytes)) : std::nullopt;
}

Server::Server(Launch launch) {
    std::array<int, 2> ends{};
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) {
        throw EnvironmentError(std::string("cannot make a socket: ") + std::strerror(errno));
    }
    socket_.emplace(ends[0]);
    Descriptor const childs_end(ends[1]);
    launch.channel = childs_end.number();
    child_.emplace(launch);
}

Server::~Server() {
    constexpr double patience_seconds = 1;
    socket_.reset();
    for (Stopwatch const clock;
         is_idle_ && !child_->has_ended() && clock.seconds() < patience_seconds;) {
        std::this_thread::sleep_for(std::chrono::milliseconds(1));
    }
}

std::string Server::ask(std::string_view request, Execution const& execution) {
    // A process that the child has forked may keep the socket open after the child's death.
    Channel const channel(socket_->number(), [&] {
        report_progress(execution, 0);
        return !child_->has_ended();
    });
    is_idle_ = false;
    auto const reply = channel.send(request) ? channel.receive() : std::nullopt;
    if (!reply) {
        throw Died(child_->wait(execution));
    }
    is_idle_ = true;
    if (reply->starts_with('\1')) {
        throw InputError(reply->substr(1));
    }
    return reply->substr(1);
}

}  // namespace epitome::experiments
