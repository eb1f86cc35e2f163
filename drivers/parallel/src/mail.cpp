#include "mail.hpp"

#include <deque>
#include <utility>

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

std::deque<mpi::request> outbox;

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

void send_batch(int rank, Batch const& batch) {
    outbox.push_back(team().isend(rank, batch_tag, Parcel{batch}));
    std::ignore = is_sending();
}

std::optional<std::pair<int, Report>> receive_report() {
    auto const found = probe(report_tag);
    if (!found) {
        return std::nullopt;
    }
    Report report;
    team().recv(found->source(), report_tag, report);
    return std::pair(found->source(), std::move(report));
}

bool is_sending() {
    while (!outbox.empty() && outbox.front().test()) {
        outbox.pop_front();
    }
    return !outbox.empty();
}

}  // namespace epitome::parallel
