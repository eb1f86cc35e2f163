/// Carries reports and batches over Boost.MPI.
#pragma once

#include <memory>
#include <optional>

#include "messages.hpp"

namespace epitome::parallel {

void send_report(Report const& report);

/// Does not wait.
[[nodiscard]] std::optional<Batch> receive_batch();

/// The coordinator's end. It never waits for a worker to take a message.
class PostOffice {
public:
    struct Letter {
        int sender = 0;
        Report report;
    };

    PostOffice();
    PostOffice(PostOffice const&) = delete;
    PostOffice& operator=(PostOffice const&) = delete;
    ~PostOffice();

    void send(int rank, Batch const& batch);

    /// Does not wait.
    [[nodiscard]] std::optional<Letter> receive();

    /// Whether any message is still on its way out.
    [[nodiscard]] bool is_sending();

private:
    struct Outbox;
    std::unique_ptr<Outbox> outbox_;
};

}  // namespace epitome::parallel
