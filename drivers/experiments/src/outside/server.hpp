/// A long-lived child that answers requests over a socket. Each message is its length as uint64,
/// and then its bytes.
#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "system/child.hpp"

namespace epitome::experiments {

/// One end of the socket. Both functions fail once the other end has closed.
class Channel {
public:
    /// While the socket is idle, `should_wait` is asked a hundred times a second. It may throw.
    /// Without it the channel waits for ever.
    explicit Channel(int socket, std::function<bool()> should_wait = {})
        : socket_(socket), should_wait_(std::move(should_wait)) {}

    [[nodiscard]] bool send(std::string_view message) const;
    [[nodiscard]] std::optional<std::string> receive() const;

private:
    bool receive_into(std::span<char> bytes) const;
    [[nodiscard]] bool wait_for(short event) const;

    int socket_;
    std::function<bool()> should_wait_;
};

class Server {
public:
    /// The child has ended instead of answering.
    struct Died : std::exception {
        explicit Died(Ending how) : ending(how) {}
        Ending ending;
    };

    explicit Server(Launch launch);
    Server(Server const&) = delete;
    Server& operator=(Server const&) = delete;

    /// An idle child gets a moment to end by itself, so that it can flush its files.
    ~Server();

    [[nodiscard]] pid_t id() const { return child_->id(); }

    /// False once a request has gone unanswered. The owner must then start another.
    [[nodiscard]] bool is_usable() const { return is_idle_; }

    /// A reply begins with a byte that is 1 if the rest is the message of a failure. This returns
    /// the rest, or throws it as an InputError. It throws `Died` too, and what `execution` throws.
    std::string ask(std::string_view request, Execution const& execution);

private:
    std::optional<Descriptor> socket_;
    std::optional<Child> child_;
    bool is_idle_ = true;
};

}  // namespace epitome::experiments
