// Chat's share of the console.

import { read } from "/docent/frontend/feed.js";
import { devicesOf, heading, READINGS, rows, section, tile } from "/docent/frontend/layout.js";
import { addText } from "/docent/frontend/text.js";
import "./rooms-card.js";

addText({
  chat: ["Chat", "채팅"],
  rooms: ["Rooms of {name}", "{name}의 방"],
  findRoom: ["Find a room", "방 찾기"],
  noRooms: ["No room to show.", "보여 줄 방이 없습니다."],
  moreRooms: ["{count} more. Search to see them.", "{count}개 더 있습니다. 검색해서 찾으세요."],
});

export default async function share({ hass, role, t }) {
  const devices = new Map(devicesOf(hass, "docent_chat").map((device) => [device.id, device]));
  const bots = (await read(hass, "docent_chat/bots"))
    .map((bot) => ({ bot: devices.get(bot.device_id), room: devices.get(bot.control_room) }))
    .filter(({ bot }) => bot);
  const look = { color: "primary", icon_tap_action: { action: "more-info" } };
  const tiles = bots.flatMap(({ bot, room }) => [
    tile(bot.entities.enabled, { name: bot.name, ...look }),
    room &&
      tile(room.entities.room_text, {
        name: room.name.replace(`${room.serial_number} `, ""),
        ...look,
      }),
  ]);
  const sections = bots.flatMap(({ bot }) => [
    section([
      heading(bot.name, "forum"),
      role !== "viewer" && rows(bot, "switch", "select"),
      rows(bot, ...READINGS),
    ]),
    section(
      [
        heading(t("rooms", { name: bot.name })),
        { type: "custom:docent-rooms-card", device_id: bot.id },
      ],
      3,
    ),
  ]);
  return {
    beside: tiles.length > 0 && [heading(t("chat"), "forum"), ...tiles],
    views: { title: t("chat"), path: "chat", sections },
  };
}
