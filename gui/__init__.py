"""The front ends: a Qt window and an IBus engine. Neither holds typing logic; both drive `imelm.Composer`."""
