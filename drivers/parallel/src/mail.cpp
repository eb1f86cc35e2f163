#include "mail.hpp"

#include <deque>

#include "boost_mpi.hpp"

namespace epitome::parallel {

template <class Archive>
void serialize(Archive& archive, Failure& failure, unsigned /*version*/) {
    archive& failure.task& failure.message;
}

template <class Archive>
void serialize(Archive& archive, Attachment& attachment, unsigned /*version*/) {
    archive& attachment.task& attachment.bytes;
}

template <class Archive>
void serialize(Archive& archive, Report& report, unsigned /*version*/) {
    auto& [tasks, values, failures, attachments] = report.results;
    archive& tasks& values& failures& attachments& report.returned& report.wanted& report.is_last;
}

namespace {

enum Tag { report_tag, batch_tag };

/// A message of this type is packed into a buffer that its request owns. A bare vector would be
/// sent from the caller's memory.
struct Parcel {
    Batch batch;

    template <class Archive>
    void serialize(Archive& archive, unsigned /*version*/) {
        archive& batch;
    }
};

mpi::communicator const& team() {
    static mpi::communicator const communicator;
    return communicator;
}

/// Open MPI's probe looks first and fetches from the network afterwards, so one probe would see a
/// message a whole pause late.
boost::optional<mpi::status> probe(Tag tag) {
    auto const found = team().iprobe(mpi::any_source, tag);
    return found ? found : team().iprobe(mpi::any_source, tag);
}

}  // namespace

void send_report(Report const& report) {
    team().send(0, report_tag, report);
}

std::optional<Batch> receive_batch() {
    if (!probe(batch_tag)) {
        return std::nullopt;
    }
    Parcel parcel;
    team().recv(0, batch_tag, parcel);
    return std::move(parcel.batch);
}

struct PostOffice::Outbox {
    std::deque<mpi::request> requests;

    void forget_delivered() {
        while (!requests.empty() && requests.front().test()) {
            requests.pop_front();
        }
    }
};

PostOffice::PostOffice() : outbox_(std::make_unique<Outbox>()) {}

PostOffice::~PostOffice() = default;

void PostOffice::send(int rank, Batch const& batch) {
    outbox_->requests.push_back(team().isend(rank, batch_tag, Parcel{batch}));
    outbox_->forget_delivered();
}

std::optional<PostOffice::Letter> PostOffice::receive() {
    auto const found = probe(report_tag);
    if (!found) {
        return std::nullopt;
    }
    Letter letter{found->source()};
    team().recv(letter.sender, report_tag, letter.report);
    return letter;
}

bool PostOffice::is_sending() {
    outbox_->forget_delivered();
    return !outbox_->requests.empty();
}

}  // namespace epitome::parallel
