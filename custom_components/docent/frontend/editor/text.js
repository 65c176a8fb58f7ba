import { addText } from "../text.js";

addText({
  files: ["Playbooks and site files", "플레이북과 현장 파일"],
  file: ["File", "파일"],
  newPlaybook: ["New playbook", "새 플레이북"],
  save: ["Save", "저장"],
  delete: ["Delete", "삭제"],
  discard: ["Discard", "되돌리기"],
  discardAsk: ["Your unsaved changes will be lost.", "저장하지 않은 변경 내용이 사라집니다."],
  valid: [
    "This passes the checks. Saving a change to the floor stops the robots' work.",
    "검사를 통과했습니다. 평면도 변경을 저장하면 로봇이 하던 일을 멈춥니다.",
  ],
  saved: ["Saved, and in use.", "저장하고 적용했습니다."],
  savedOnly: [
    "Saved. It comes into use once the other files are mended.",
    "저장했습니다. 다른 파일의 오류를 고치면 적용됩니다.",
  ],
  changedMeanwhile: [
    "Someone else has changed this file. Copy your work, then discard to load theirs.",
    "다른 곳에서 이 파일을 바꿨습니다. 작업 내용을 복사해 둔 뒤 되돌리기로 새로 불러오세요.",
  ],

  "add.zones": ["Zone", "구역"],
  "add.keep_out": ["Keep-out", "출입 금지"],
  "add.exits": ["Exit", "출구"],
  "add.spots": ["Spot", "지점"],
  areaHow: [
    "Tap each corner, then the first again.",
    "꼭짓점을 차례로 누르고 첫 점을 다시 누르세요.",
  ],
  spotHow: ["Tap where it is.", "위치를 누르세요."],
  finish: ["Finish", "완료"],
  name: ["Name", "이름"],
  id: ["Id", "ID"],
  yaw: ["Yaw (rad)", "방향(rad)"],
  width: ["Width (m)", "너비(m)"],
  dropCorner: ["Remove this corner", "이 꼭짓점 지우기"],
  picture: ["Picture of the floor", "도면 그림"],
  pictureHow: [
    "Upload a plan to draw over. Then give its lower left corner and its width, in metres.",
    "밑그림으로 쓸 도면을 올린 뒤 왼쪽 아래 모서리의 위치와 너비를 미터로 입력하세요.",
  ],
  upload: ["Upload", "올리기"],
  removePicture: ["Remove", "지우기"],
});
