from django.urls import path

from advisor.views.room import phone, projector

urlpatterns = [
    path("decisions/<int:pk>/room/", projector.room, name="room"),
    path("room/", phone.join, name="join_room"),
    path("room/seat/", phone.seat, name="room_seat"),
]
