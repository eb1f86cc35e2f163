/// Cuts the sleeps out of Open MPI's start and end. Neither changes how ranks talk to each other.
#pragma once

namespace epitome::parallel {

/// Open MPI starts the libraries of fabrics before it looks for their devices. Those for Omni-Path
/// and InfiniPath each sleep for 0.1 s, and libfabric for 1 s. On a node without their devices,
/// this adds them to what the settings `mtl` and `btl` exclude. It leaves a setting alone that is
/// the user's own, names the components to use, or cannot be found out. Call it before MPI starts.
void leave_out_absent_fabrics();

/// A rank's last two messages to its launcher go over TCP, where Nagle's algorithm holds back the
/// second for 40 ms. This turns that off on all sockets. Call it just before MPI ends.
void send_without_delay();

}  // namespace epitome::parallel
